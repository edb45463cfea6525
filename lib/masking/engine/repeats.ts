import type { DataType } from "../data-types";
import { WordIndex } from "../word-index";
import { Pace, STEP, type Steps } from "./steps";

export const REPEATS_A_VALUE = "repeats a value found in a field";

/** A shorter value is too often an ordinary word. */
const SHORTEST = 3;
const LONGEST = 120;
/** Up to this much free text, searching it for each value is quicker than indexing the values. */
const LITTLE_TEXT = 512;
const COST_OF_A_VALUE = 32;

/** Notices when a value that only its field gave away is also in the result's free text. */
export class Repeats {
  readonly #values: string[] = [];
  readonly #types: DataType[] = [];
  readonly #texts: string[] = [];
  #textLength = 0;

  get arePossible(): boolean {
    return this.#values.length > 0 && this.#texts.length > 0;
  }

  addValue(type: DataType, raw: string): void {
    if (type === "email" || type === "birth_date" || raw.length < SHORTEST || raw.length > LONGEST) return;
    this.#values.push(raw);
    this.#types.push(type);
  }

  addText(shown: string): void {
    if (shown.length < SHORTEST) return;
    this.#texts.push(shown);
    this.#textLength += shown.length;
  }

  /** An index of the values, if any of them is in a text. */
  *find(): Steps<WordIndex | undefined> {
    const pace = new Pace();
    const index = new WordIndex(REPEATS_A_VALUE, { ignoresCase: false });
    const littleText = this.#textLength <= LITTLE_TEXT ? this.#texts.join("\n") : undefined;
    for (let position = 0; position < this.#values.length; position++) {
      const value = this.#values[position] as string;
      if (littleText?.includes(value) ?? true) index.add(value, this.#types[position] as DataType);
      if (pace.isDueAfter(littleText ? 1 : COST_OF_A_VALUE)) yield;
    }
    if (index.isEmpty) return undefined;

    for (const text of this.#texts) {
      for (let start = 0; start < text.length; start += STEP) {
        const part = text.slice(start, start + STEP + LONGEST);
        if (index.find(part).length > 0) return index;
        if (pace.isDueAfter(part.length)) yield;
      }
    }
    return undefined;
  }
}
