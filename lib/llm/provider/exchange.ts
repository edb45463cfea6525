import type { Dispatcher } from "undici";
import { cancelled, ModelFailure } from "../failure";

type Headers = Record<string, string | string[] | undefined>;

export interface ResponseHead {
  status: number;
  headers: Headers;
}

/** How much is read ahead of a slow reader before the provider is made to wait. */
const READ_AHEAD_BYTES = 64 * 1024;
const TIMEOUTS: unknown[] = ["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"];

/** One request to a provider, from which its reply is pulled. Every rejection is a `ModelFailure`. */
export class Exchange implements Dispatcher.DispatchHandler {
  /** Whether the provider may have received the request. */
  wasSent = false;
  #controller: Dispatcher.DispatchController | undefined;
  #head: ResponseHead | undefined;
  #chunks: Buffer[] = [];
  #unread = 0;
  #hasEnded = false;
  #failure: ModelFailure | undefined;
  #wake: (() => void) | undefined;

  async head(): Promise<ResponseHead> {
    while (!this.#head) await this.#change();
    return this.#head;
  }

  /** All that has arrived since the last read, or undefined at the end. */
  async read(): Promise<Buffer | undefined> {
    while (this.#chunks.length === 0) {
      if (this.#hasEnded) return undefined;
      await this.#change();
    }
    const chunks = this.#chunks;
    this.#chunks = [];
    this.#unread = 0;
    if (this.#controller?.paused) this.#controller.resume();
    return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  }

  /** Closes the connection, unless the reply has ended. That is how a provider is told to stop. */
  readonly cancel = (): void => {
    if (this.#hasEnded || this.#failure) return;
    this.#failure = cancelled();
    this.#chunks = [];
    this.#controller?.abort(this.#failure);
    this.#wake?.();
  };

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#failure) controller.abort(this.#failure);
    else this.wasSent = true;
  }

  onResponseStart(_: unknown, status: number, headers: Headers): void {
    if (status >= 200) this.#head = { status, headers };
    this.#wake?.();
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#unread += chunk.length;
    if (this.#unread > READ_AHEAD_BYTES) controller.pause();
    this.#wake?.();
  }

  onResponseEnd(): void {
    this.#hasEnded = true;
    this.#wake?.();
  }

  onResponseError(_: unknown, error: Error & { code?: unknown }): void {
    this.#failure ??= TIMEOUTS.includes(error.code)
      ? new ModelFailure(
          504,
          "PROVIDER_TIMEOUT",
          "The provider stayed silent for too long (limit modelSeconds).",
        )
      : new ModelFailure(
          502,
          "PROVIDER_UNAVAILABLE",
          this.wasSent ? "The connection to the provider broke off." : "The provider cannot be reached.",
        );
    this.#wake?.();
  }

  #change(): Promise<void> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}
