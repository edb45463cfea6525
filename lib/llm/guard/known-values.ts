import { spellingsOf } from "@/lib/flow/pseudonyms";
import type { DataType } from "@/lib/masking/data-types";
import { WordIndex } from "@/lib/masking/word-index";

/** A personal value that a pseudonym stands for. */
export interface Value {
  type: DataType;
  raw: string;
  pseudonym: string;
  /** Whoever may not see it may still see its partial mask. */
  allowsPartial: boolean;
}

const SHORTEST = 2;

/** Values to be recognised wherever they stand. They are indexed only when a text has to be searched. */
export class KnownValues {
  readonly #unindexed: Value[][] = [];
  readonly #bySpelling = new Map<string, Value>();
  #index: WordIndex | undefined;

  add(values: Value[]): void {
    if (values.length > 0) this.#unindexed.push(values);
  }

  /** Undefined while nothing is known. */
  get index(): WordIndex | undefined {
    if (this.#unindexed.length === 0) return this.#index;
    this.#index ??= new WordIndex("was given a pseudonym earlier", { ignoresCase: false });
    for (const value of this.#unindexed.splice(0).flat()) {
      if (value.raw.length < SHORTEST || this.#bySpelling.has(value.raw)) continue;
      for (const spelling of spellingsOf(value.raw)) {
        if (this.#bySpelling.has(spelling)) continue;
        this.#bySpelling.set(spelling, value);
        this.#index.add(spelling, value.type);
      }
    }
    return this.#index;
  }

  spelt(spelling: string): Value | undefined {
    return this.index && this.#bySpelling.get(spelling);
  }

  replaceIn(text: string, replace: (value: Value) => string): string {
    let replaced = "";
    let position = 0;
    for (const { start, end } of this.index?.find(text) ?? []) {
      replaced +=
        text.slice(position, start) + replace(this.#bySpelling.get(text.slice(start, end)) as Value);
      position = end;
    }
    return replaced + text.slice(position);
  }
}
