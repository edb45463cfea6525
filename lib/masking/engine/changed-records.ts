import type { DataType } from "../data-types";
import type { Observer } from "../observer";
import { STEP } from "./steps";

const COST_OF_A_VALUE = 64;

/** For a second pass: the observer has heard the first, so it hears again only the records that now read otherwise. */
export class ChangedRecords implements Observer {
  readonly #observer: Observer;
  /** What the current record has said so far. Undefined once it is being passed on. */
  #heldBack: (() => void)[] | undefined = [];
  #size = 0;

  constructor(observer: Observer) {
    this.#observer = observer;
  }

  nextRecord(): void {
    if (!this.#heldBack) this.#observer.nextRecord();
    this.#heldBack = [];
    this.#size = 0;
  }

  value(type: DataType, raw: string, shown: string): void {
    this.#hear(COST_OF_A_VALUE, () => this.#observer.value(type, raw, shown));
  }

  text(shown: string): void {
    this.#hear(shown.length, () => this.#observer.text(shown));
  }

  /** Passes on the whole of the current record. */
  noteChange(): void {
    if (!this.#heldBack) return;
    this.#observer.nextRecord();
    for (const tell of this.#heldBack) tell();
    this.#heldBack = undefined;
  }

  #hear(size: number, tell: () => void): void {
    this.#size += size;
    // To pass on a long record all at once would hold up other calls.
    if (this.#size > STEP) this.noteChange();
    if (this.#heldBack) this.#heldBack.push(tell);
    else tell();
  }
}
