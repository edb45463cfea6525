import type { JsonObject } from "@/lib/json/value";

/** Merges the gate's reports of waiting and the source's own progress into one series, which has to rise. */
export class Progress {
  readonly #send: (report: JsonObject) => void;
  /** Undefined while the source has the word. */
  #waitingMessage: string | undefined;
  #highest = -1;
  /** The source's count begins where the reports of waiting ended. */
  #sourceBeginsAt = 0;

  constructor(send: (report: JsonObject) => void) {
    this.#send = send;
  }

  /** Reports what the call waits for, if that is news. */
  wait(message: string): void {
    if (message === this.#waitingMessage) return;
    this.#waitingMessage = message;
    this.repeat();
  }

  repeat(): void {
    if (this.#waitingMessage === undefined) return;
    this.#highest = Math.floor(this.#highest) + 1;
    this.#sourceBeginsAt = this.#highest + 1;
    this.#send({ progress: this.#highest, message: this.#waitingMessage });
  }

  stopWaiting(): void {
    this.#waitingMessage = undefined;
  }

  relay(report: JsonObject): void {
    const shifted = { ...report };
    for (const field of ["progress", "total"]) {
      const value = report[field];
      if (typeof value === "number") shifted[field] = value + this.#sourceBeginsAt;
    }
    if (typeof shifted.progress === "number") this.#highest = Math.max(this.#highest, shifted.progress);
    this.#send(shifted);
  }
}
