import type { ChainState } from "./checkpoint";
import type { ChainFault, Faults } from "./faults";
import { type LogRecord, type Mark, markAfter, ORIGIN } from "./mark";

/** How far the check of a chain has come. It can be resumed from this. */
export interface Progress {
  mark: Mark;
  /** The last record that matched a checkpoint. */
  matched: number;
  /** After a fault the digests no longer match, which says nothing new. */
  faulty: boolean;
}

/** What the latest checkpoint and a saved one say of a chain. */
export interface Claims {
  latest?: ChainState;
  saved?: ChainState;
}

/** Checks one chain's records, in order, against what was signed. The console and the offline check share it. */
export class ChainCheck {
  readonly progress: Progress;
  readonly #chain: string;
  readonly #faults: Faults;
  readonly #start: Mark;
  readonly #marksAhead: Mark[];
  /** The last record that a checkpoint knows to exist. */
  readonly #end: number;

  constructor(chain: string, { latest, saved }: Claims, faults: Faults, progress?: Progress) {
    const states = [latest, saved].filter((state) => state !== undefined);
    this.progress = progress ?? { mark: ORIGIN, matched: 0, faulty: false };
    this.#chain = chain;
    this.#faults = faults;
    this.#start = latest?.start ?? ORIGIN;
    this.#end = Math.max(0, ...states.map(({ head, broken }) => head.seq + (broken ? 1 : 0)));
    this.#marksAhead = [this.#start, ...states.map(({ head }) => head)]
      .filter(({ seq }) => seq >= this.progress.mark.seq)
      .sort((a, b) => a.seq - b.seq);
  }

  /**
   * `isIntact` gets the hash of the record before, if that is still there. Returns false for a record that is
   * itself at fault.
   */
  take(record: LogRecord, isIntact: (previousHash: string | undefined) => boolean): boolean {
    const { seq } = record;
    if (seq <= this.progress.mark.seq) return this.report("misplaced", seq);
    this.#passMarksBefore(seq);

    const before = this.progress.mark;
    const isRetained = seq > this.#start.seq;
    const follows = isRetained && seq === before.seq + 1;
    if (isRetained && !follows) this.report("missing", before.seq + 1, seq - 1);
    this.progress.mark = markAfter(before, record);

    if (!isIntact(follows ? before.hash : undefined)) return this.report("altered", seq);
    return isRetained || record.isLasting || this.report("unexpected", seq);
  }

  finish(): void {
    this.#passMarksBefore(Infinity);
    const { seq } = this.progress.mark;
    if (seq < this.#end) this.report(seq === 0 ? "gone" : "cut", seq + 1, this.#end);
  }

  report(kind: ChainFault["kind"], from: number, to = from): false {
    this.#faults.add({ kind, chain: this.#chain, from, to });
    this.progress.faulty = true;
    return false;
  }

  #passMarksBefore(seq: number): void {
    for (let mark = this.#marksAhead[0]; mark && mark.seq < seq; mark = this.#marksAhead[0]) {
      this.#marksAhead.shift();
      const reached = this.progress.mark;
      if (mark === this.#start || mark.seq < this.#start.seq) {
        // Before the start, only the lasting records are left to compare.
        this.#compare(mark, mark.lasting === reached.lasting);
        if (mark === this.#start) this.progress.mark = mark;
      } else if (mark.seq === reached.seq) {
        this.#compare(mark, mark.digest === reached.digest);
      }
    }
  }

  #compare({ seq }: Mark, matches: boolean): void {
    if (matches) this.progress.matched = seq;
    else if (!this.progress.faulty) this.report("differs", Math.min(this.progress.matched + 1, seq), seq);
  }
}
