import { SECOND } from "@/lib/core/clock";

/** Counts records on standard error, once the work has taken long enough for someone to wonder. */
export class RecordCounter {
  readonly #verb: string;
  readonly #noun: string;
  readonly #every = process.stderr.isTTY ? SECOND : 5 * SECOND;
  #count = 0;
  #shownAt = Date.now();

  constructor(verb: string, noun = "records") {
    this.#verb = verb;
    this.#noun = noun;
  }

  get count(): number {
    return this.#count;
  }

  add(records = 1): void {
    this.#count += records;
    if (Date.now() - this.#shownAt < this.#every) return;
    this.#shownAt = Date.now();
    console.error(`${this.#verb} ${this.#count.toLocaleString("en")} ${this.#noun}…`);
  }
}
