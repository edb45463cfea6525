import type { Readable, Writable } from "node:stream";
import { LineReader } from "@/lib/connectors/mcp/transports/lines";
import { finishesWithin, SECOND, systemClock } from "@/lib/core/clock";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import { type Frame, toFrame } from "./http";
import { LegacySession } from "./legacy";
import { claimedVersion, ModernRequests } from "./modern";
import type { GateAddress } from "./settings";

const PARSE_ERROR = -32700;
const INTERNAL_ERROR = -32603;

/** Long enough for a script that pipes requests in. A client that has gone must not seem to wait for an approval. */
const LINGER_FOR = 3 * SECOND;

const PING = '{"jsonrpc":"2.0","id":0,"method":"ping"}';

/** Carries a stdio client's messages to Gatehouse and back. Nothing else is written to `output`. */
export class Bridge {
  readonly #output: Writable;
  readonly #legacy: LegacySession;
  readonly #modern: ModernRequests;
  readonly #underWay = new Set<Promise<void>>();
  readonly #openRequests = new Map<Json | undefined, { controller: AbortController; isModern: boolean }>();
  #hasReachedGate = false;
  #failure: GatehouseError | undefined;
  #stop = () => {};

  constructor(gate: GateAddress, output: Writable) {
    this.#output = output;
    this.#legacy = new LegacySession(gate, (text) => this.#write(text));
    this.#modern = new ModernRequests(gate);
  }

  /** Ends with the input, or when the gate proves unusable. Tells whether all went well. */
  async run(input: Readable): Promise<boolean> {
    const lines = new LineReader({
      maxBytes: () => Number.POSITIVE_INFINITY,
      onLine: (line) => this.#track(this.#take(String(line).trim())),
    });
    this.#track(this.#checkGate());
    await new Promise<void>((resolve) => {
      this.#stop = resolve;
      this.#output.on("error", () => resolve());
      input
        .on("data", (chunk) => lines.write(chunk))
        .on("end", resolve)
        .on("error", () => resolve());
    });
    lines.end();
    await finishesWithin(systemClock, LINGER_FOR, Promise.all(this.#underWay));
    return this.#hasReachedGate && this.#failure?.code !== "UNAUTHENTICATED";
  }

  /** So that someone who tries the command in a terminal learns at once what is wrong. */
  async #checkGate(): Promise<void> {
    try {
      for await (const _ of this.#legacy.send({ text: PING, message: {} })) this.#hasReachedGate = true;
    } catch (error) {
      this.#report(error);
    }
  }

  async #take(line: string): Promise<void> {
    if (line === "") return;
    const frame = toFrame(line);
    if (!frame) return this.#writeError(null, { code: PARSE_ERROR, message: "The line is not JSON." });

    const { method, params } = frame.message;
    const isCancel = method === "notifications/cancelled";
    const cancelled = isCancel ? this.#openRequests.get(objectOr(params).requestId) : undefined;
    cancelled?.controller.abort();
    // For a modern request, closing its connection is the cancellation.
    if (!cancelled?.isModern) await this.#forward(frame);
  }

  async #forward(frame: Frame): Promise<void> {
    const id = frame.message.method === undefined ? undefined : frame.message.id;
    const isModern = claimedVersion(frame.message) !== undefined;
    const controller = new AbortController();
    if (id !== undefined) this.#openRequests.set(id, { controller, isModern });

    try {
      const replies = isModern ? this.#modern.send(frame, controller.signal) : this.#legacy.send(frame);
      await this.#relay(replies, id);
    } catch (error) {
      if (controller.signal.aborted) return;
      const { code, message } = this.#report(error);
      if (id !== undefined) this.#writeError(id, { code: INTERNAL_ERROR, message: `${code}: ${message}` });
      if (code === "UNAUTHENTICATED" || !this.#hasReachedGate) this.#stop();
    } finally {
      if (this.#openRequests.get(id)?.controller === controller) this.#openRequests.delete(id);
    }
  }

  /** Throws if a request's reply ends without its response. */
  async #relay(replies: AsyncIterable<Frame>, id: Json | undefined): Promise<void> {
    let isAnswered = id === undefined;
    for await (const { text, message } of replies) {
      this.#hasReachedGate = true;
      this.#failure = undefined;
      // A message that is refused unread gets an error without its id, which no client could match.
      if (message.id === null && id !== undefined) this.#writeError(id, message.error ?? null);
      else if (text !== "") this.#write(text);
      isAnswered ||= "result" in message || "error" in message;
    }
    if (!isAnswered)
      throw new GatehouseError("GATE_UNAVAILABLE", "The reply broke off. The call may have run.");
  }

  /** Only the first of a series of like failures is written to standard error. */
  #report(error: unknown): GatehouseError {
    const failure = isGatehouseError(error)
      ? error
      : new GatehouseError("INTERNAL_ERROR", "The bridge failed.");
    if (failure.message !== this.#failure?.message) console.error(`gatehouse: ${failure.message}`);
    this.#failure = failure;
    return failure;
  }

  #track(work: Promise<void>): void {
    this.#underWay.add(work);
    void work.finally(() => this.#underWay.delete(work));
  }

  #writeError(id: Json, error: Json): void {
    this.#write(stringifyJson({ jsonrpc: "2.0", id, error }));
  }

  #write(text: string): void {
    this.#output.write(`${text}\n`);
  }
}
