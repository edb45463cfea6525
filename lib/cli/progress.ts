import { SECOND } from "@/lib/core/clock";

/** Counts records on standard error, once the work has taken long enough for someone to wonder. */
export class RecordCounter {
  readonly #verb: string;
  readonly #every = process.stderr.isTTY ? SECOND : 5 * SECOND;
  #count = 0;
  #shownAt = Date.now();

  constructor(verb: string) {
    this.#verb = verb;
  }

  add(records = 1): void {
    this.#count += records;
    if (Date.now() - this.#shownAt < this.#every) return;
    this.#shownAt = Date.now();
    console.error(`${this.#verb} ${this.#count.toLocaleString("en")} records…`);
  }
}
