import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import { isSampled } from "@/lib/gate/capture";
import { answerWith } from "@/lib/gate/messages";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { saveCapture } from "@/lib/records/captures";
import type { TraceStatus } from "@/lib/records/entry";
import { cancelled, ModelFailure, toFailure } from "../failure";
import { answer } from "./answer";
import { Asker } from "./asker";
import { type Prepared, prepare } from "./prepare";
import type { Outlet, TurnRequest } from "./request";
import { ModelTrace } from "./trace";

export const TRACE_HEADER = "gatehouse-trace";

/** One guarded call to a model, from its request to its record. */
export class ModelTurn {
  /** For the caller's reply: the trace's id, and some of the provider's own once it has answered. */
  readonly headers: Record<string, string>;
  readonly #context: Context;
  readonly #caller: Caller;
  readonly #request: TurnRequest;
  readonly #trace: ModelTrace;
  #sent: { prepared: Prepared; asker: Asker } | undefined;

  constructor(context: Context, caller: Caller, request: TurnRequest) {
    this.#context = context;
    this.#caller = caller;
    this.#request = request;
    this.#trace = new ModelTrace(context, caller, {
      api: request.dialect.name,
      stream: request.body.stream === true || undefined,
      countsOnly: request.countPath !== undefined || undefined,
    });
    this.headers = { [TRACE_HEADER]: this.#trace.identity.traceId };
  }

  /**
   * With an outlet, the reply goes there as events. Without one, it resolves with the whole reply. Nothing is
   * released before a record of the call is durable. Rejects only with a `ModelFailure`.
   */
  async run(outlet?: Outlet): Promise<JsonObject> {
    const { inFlight, telemetry } = this.#context;
    const { runId, traceId } = this.#trace.identity;
    const inFlightNow = inFlight.enter(runId);
    telemetry.spans?.begin(traceId, this.#caller, "chat");
    try {
      const { summary, release } = await this.#answer(inFlightNow, outlet).catch((error) =>
        this.#fail(error),
      );
      if (summary.status === "failed") await this.#end("failed", "PROVIDER_ERROR");
      else await this.#end("done");
      release();
      return summary;
    } catch (error) {
      throw toFailure(this.#context, error);
    } finally {
      inFlight.leave(runId);
    }
  }

  async #answer(inFlightNow: number, outlet: Outlet | undefined) {
    const [context, caller, request, trace] = [this.#context, this.#caller, this.#request, this.#trace];
    if (context.stopping.aborted)
      throw new ModelFailure(503, "GATE_UNAVAILABLE", "The gate is stopping. Try again.");
    if (inFlightNow > context.limits.callsInFlightPerRun) {
      throw new ModelFailure(429, "TOO_MANY_CALLS", answerWith("denied", "TOO_MANY_CALLS").message ?? "");
    }

    const written = isSampled(context, trace) ? stringifyJson(request.body) : undefined;
    const prepared = await prepare(context, caller, request, trace);
    const asker = new Asker(context, request, prepared, this.headers);
    this.#sent = { prepared, asker };
    if (written) asker.heard = [];
    const answered = answer({ context, caller, request, trace, prepared, asker }, outlet);
    return written ? answered.finally(() => this.#capture(written, asker)) : answered;
  }

  async #fail(error: unknown): Promise<never> {
    const hasLeft = this.#request.connection.left.aborted;
    const failure = toFailure(this.#context, error);
    const { code } = hasLeft && this.#sent ? cancelled() : failure;
    const status = this.#sent?.asker.status;
    if (status !== undefined && status >= 300) this.#trace.model.providerStatus = status;
    if (this.#sent) this.#trace.stopwatch.lap("provider", hasLeft ? "cancelled" : "failed");

    const isRefusal = !this.#sent && failure.status < 500;
    await this.#end(isRefusal ? "denied" : code === "CALL_CANCELLED" ? "cancelled" : "failed", code);
    throw failure;
  }

  async #end(status: TraceStatus, code?: string): Promise<void> {
    const { model, identity } = this.#trace;
    if (this.#sent) {
      const { asker, prepared } = this.#sent;
      const { summary } = prepared.output;
      model.tokens = asker.usage;
      model.firstEventMicros = asker.firstEventMicros;
      if (Object.keys(summary).length > 0) model.output = summary;
      if (prepared.reservation) await prepared.reservation.settle(asker.spent);
    }
    try {
      await this.#trace.end(status, code);
    } finally {
      this.#context.telemetry.spans?.end(identity.traceId, { status, code });
    }
  }

  /** Never rejects: the call's outcome does not depend on it. */
  async #capture(written: string, { heard = [] }: Asker): Promise<void> {
    const { identity } = this.#trace;
    const [request, ...said] = [written, ...heard].map(
      (text) => parseJson(text, { maxDepth: Infinity }) as JsonObject,
    );
    const raw = { arguments: request ?? {}, result: said.length > 1 ? said : said[0] };
    await saveCapture(this.#context, { ...identity, tool: identity.tool ?? "" }, raw).catch((error) =>
      this.#context.log.error(`Capturing ${identity.traceId}`, error),
    );
  }
}
