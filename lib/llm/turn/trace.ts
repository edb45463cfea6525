import type { Context } from "@/lib/context";
import { newId } from "@/lib/core/ids";
import { saveFinding } from "@/lib/flow/findings";
import type { Caller } from "@/lib/gate/authenticate";
import { Stopwatch } from "@/lib/gate/stopwatch";
import type { CallDetails, CallEntry, CallIdentity, TraceStatus } from "@/lib/records/entry";
import type { ModelDetails } from "@/lib/records/model-details";
import type { Ingress } from "../guard/ingress";

/** A model's name is the agent's own text, and is stored only if it looks like one. */
const PLAIN_NAME = /^[\w.:/-]{1,120}(?:@[\w-]{1,20})?$/;

/** The records of one model call: one for its end, and before that one for its start if anything is released earlier. */
export class ModelTrace {
  readonly identity: CallIdentity;
  readonly stopwatch: Stopwatch;
  /** What the next record is to hold. */
  model: ModelDetails;
  readonly #context: Context;
  #details: CallDetails = { entry: "llm" };
  #ingress: { guard: Ingress; keepsPseudonyms: boolean } | undefined;
  #begun: Promise<void> | undefined;

  constructor(context: Context, { agent, run, micros }: Caller, model: ModelDetails) {
    this.#context = context;
    this.identity = {
      traceId: newId("call", context.clock.now()),
      agentId: agent.id,
      runId: run.id,
      tool: null,
    };
    this.stopwatch = new Stopwatch({ authenticate: { outcome: "ok", micros } });
    this.model = model;
  }

  /** Only a model that the agent is granted is named. */
  name(provider: string, model: string): void {
    this.identity.tool = `${provider}/${PLAIN_NAME.test(model) ? model : "?"}`;
  }

  /** Its findings, and its pseudonyms if a call may need them restored, become durable with the next record. */
  noteIngress(guard: Ingress, keepsPseudonyms: boolean): void {
    this.#ingress = { guard, keepsPseudonyms };
    const { promptDigest, asksForReasoning, masked, planted } = guard.summary;
    Object.assign(this.model, { promptDigest, asksForReasoning });
    if (masked || planted) this.model.input = { masked, planted };
  }

  /** The verdict is kept apart, since dashboards and replay take a record with one for a tool call's. */
  noteDecision({ verdict, ...details }: CallDetails): void {
    Object.assign(this.#details, details);
    this.model.verdict = verdict;
  }

  /** May be called again. */
  begin(): Promise<void> {
    this.#begun ??= this.#append("model.started", "running");
    return this.#begun;
  }

  async end(status: TraceStatus, code?: string): Promise<void> {
    if (this.#begun) await this.#begun.catch(() => {});
    this.#details.code = code;
    return this.#append("model.ended", status);
  }

  async #append(kind: CallEntry["kind"], status: TraceStatus): Promise<void> {
    const { traceId, tool } = this.identity;
    const ingress = this.#ingress;
    const data = { model: this.model, steps: this.stopwatch.take(), ...this.#details };
    const read = ingress?.keepsPseudonyms
      ? ingress.guard.toRemember({ traceId, tool: tool ?? "" })
      : undefined;
    const entry: CallEntry = { kind, ...this.identity, status, data, read };
    this.#details = {};
    this.#ingress = undefined;
    this.model = {};

    const findings = ingress?.guard.findingsIn("user").filter(({ tightens }) => tightens);
    if (!findings?.length) await this.#context.recorder.append(entry);
    else {
      await this.#context.recorder.transaction(async ({ db, record }) => {
        await saveFinding(this.#context, db, this.identity, findings);
        record(entry);
      });
    }
    if (read) ingress?.guard.noteStored();
  }
}
