import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/core/clock";
import { objectOr } from "@/lib/json/value";
import { type Frame, framesOf, request } from "./http";
import type { GateAddress } from "./settings";

const RECONNECT_AFTER = SECOND;

/** The HTTP side of a legacy client: its session, and the stream on which lists are said to have changed. */
export class LegacySession {
  readonly #gate: GateAddress;
  readonly #write: (text: string) => void;
  #headers: Record<string, string> = {};
  #greeting: string | undefined;
  #opening: Promise<unknown> = Promise.resolve();
  #isListening = false;

  constructor(gate: GateAddress, write: (text: string) => void) {
    this.#gate = gate;
    this.#write = write;
  }

  async *send({ text, message }: Frame): AsyncGenerator<Frame> {
    if (message.method === "initialize") return yield* await this.#open(text);

    await this.#opening;
    let response = await request(this.#gate, { body: text, headers: this.#headers });
    // Gatehouse was set up anew. It has not acted on the message, and a stdio client never initializes twice.
    if (response.status === 404 && this.#greeting) {
      await response.body?.cancel();
      await this.#open(this.#greeting);
      response = await request(this.#gate, { body: text, headers: this.#headers });
    }
    if (message.method === "notifications/initialized") void this.#listen();
    yield* framesOf(this.#gate, response);
  }

  #open(greeting: string): Promise<Frame[]> {
    this.#greeting = greeting;
    const opening = this.#initialize(greeting);
    this.#opening = opening.catch(() => {});
    return opening;
  }

  async #initialize(greeting: string): Promise<Frame[]> {
    const response = await request(this.#gate, { body: greeting });
    const frames: Frame[] = [];
    for await (const frame of framesOf(this.#gate, response)) frames.push(frame);

    const sessionId = response.headers.get("mcp-session-id");
    const { protocolVersion } = objectOr(frames.at(-1)?.message.result);
    if (sessionId)
      this.#headers = { "mcp-session-id": sessionId, "mcp-protocol-version": String(protocolVersion) };
    return frames;
  }

  /** Never ends. Whatever keeps the stream from opening is reported by the client's next request. */
  async #listen(): Promise<void> {
    if (this.#isListening) return;
    this.#isListening = true;
    const resumption: Record<string, string> = {};
    for (; ; await sleep(RECONNECT_AFTER)) {
      try {
        const response = await request(this.#gate, { headers: { ...this.#headers, ...resumption } });
        for await (const { text, message, eventId } of framesOf(this.#gate, response)) {
          if (eventId) resumption["last-event-id"] = eventId;
          if (message.method) this.#write(text);
        }
      } catch {}
    }
  }
}
