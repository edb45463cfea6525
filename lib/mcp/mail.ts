import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import { signal } from "@/lib/db/signals";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Client } from "./client";
import type { RequestId, RpcRequest, RpcResponse } from "./rpc";

export const EVERY_PROCESS = "*";

const BOUND_TO = "MCP mail";
/** Leaves room for the address within a signal's 7,900 bytes. */
const PIECE_LENGTH = 7800;
const MAX_BACKLOG = 100;

/** Who sent a legacy message. It may touch only the requests and questions of that very session. */
export interface Sender {
  runId: string;
  session: string;
}

export type OutletEvent =
  | { type: "notify"; text: string }
  | { type: "alive" }
  | { type: "finish"; response: RpcResponse | undefined }
  | { type: "left" };

export type Letter =
  | (Sender & { kind: "cancel"; requestId: RequestId })
  | (Sender & { kind: "answer"; questionId: string; answer: JsonObject | undefined })
  | { kind: "log level"; runId: string; sessionId: string; severity: number }
  | { kind: "resume"; from: string; link: string; ticket: string; client: Client; request: RpcRequest }
  | { kind: "link"; link: string; event: OutletEvent };

type Dependencies = Pick<Context, "processId" | "db" | "keys" | "log">;

/** Sealed messages of any size between processes, in the order sent. One for a process that is away is lost. */
export class Mail {
  onLetter: (letter: Letter) => void = () => {};
  readonly #context: Dependencies;
  #sending: Promise<unknown> = Promise.resolve();
  #backlog = 0;
  #pieces: string[] = [];

  constructor(context: Dependencies) {
    this.#context = context;
  }

  get isCongested(): boolean {
    return this.#backlog > MAX_BACKLOG;
  }

  async send(to: string, letter: Letter): Promise<void> {
    if (to === this.#context.processId) return this.onLetter(letter);
    this.#backlog++;
    const sent = this.#sending.then(() => this.#post(to, letter)).finally(() => this.#backlog--);
    this.#sending = sent.catch(() => {});
    await sent;
  }

  /** For a sender that has nobody to report a failure to. */
  sendQuietly(to: string, letter: Letter): void {
    this.send(to, letter).catch((error) => this.#context.log.error("Writing to another process", error));
  }

  /** Resolves when everything sent so far has left. */
  async flush(): Promise<void> {
    await this.#sending;
  }

  /** Takes the detail of an `mcp` signal. */
  receive(detail: string): void {
    const { processId, keys } = this.#context;
    const [to, index, count, piece = ""] = detail.split(" ");
    if (to !== processId && to !== EVERY_PROCESS) return;
    if (index === "0") this.#pieces = [];
    if (this.#pieces.push(piece) < Number(count)) return;

    const text = keys.tryOpen(BOUND_TO, Buffer.from(this.#pieces.splice(0).join(""), "base64"));
    if (text !== undefined) this.onLetter(parseStored<Letter>(text));
  }

  /** PostgreSQL delivers one transaction's signals together, so the pieces of two letters never mingle. */
  async #post(to: string, letter: Letter): Promise<void> {
    const { db, keys } = this.#context;
    const text = Buffer.from(keys.seal(BOUND_TO, stringifyJson(letter))).toString("base64");
    const count = Math.ceil(text.length / PIECE_LENGTH);
    await db.$transaction(
      async (transaction) => {
        for (let index = 0; index < count; index++) {
          const piece = text.slice(index * PIECE_LENGTH, (index + 1) * PIECE_LENGTH);
          await signal(transaction, "mcp", `${to} ${index} ${count} ${piece}`);
        }
      },
      { timeout: MINUTE },
    );
  }
}
