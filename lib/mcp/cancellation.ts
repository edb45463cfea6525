import type { CancelSignal } from "@/lib/connectors/connector";

/** Stands in for an `AbortController`, which would cost a third of what the adapter may spend on a call. */
export class Cancellation implements CancelSignal {
  aborted = false;
  #listeners: (() => void)[] = [];

  addEventListener(_type: "abort", listener: () => void): void {
    this.#listeners.push(listener);
  }

  removeEventListener(_type: "abort", listener: () => void): void {
    this.#listeners = this.#listeners.filter((other) => other !== listener);
  }

  cancel(): void {
    this.aborted = true;
    for (const listener of this.#listeners.splice(0)) listener();
  }
}
