import type { Field, Fields } from "./profile";

/** BM25F: how much a word counts in each field, and how much less in a long one. */
const FIELDS: Record<Field, { weight: number; lengthPenalty: number }> = {
  name: { weight: 3, lengthPenalty: 0.5 },
  title: { weight: 1, lengthPenalty: 0.5 },
  source: { weight: 4, lengthPenalty: 0.2 },
  opening: { weight: 2, lengthPenalty: 0.5 },
  description: { weight: 0.8, lengthPenalty: 0.6 },
  arguments: { weight: 0.4, lengthPenalty: 0.5 },
};
const SATURATION = 1;

/** Rarity is reckoned as if there were these too, or a word that all of a few tools share would count for nothing. */
const UNSEEN_TOOLS = 20;
/** A shorter term is a part of too many others. */
const SHORTEST_PART = 4;

/** Which tools have which terms. */
export class Postings {
  /** For each term, how strongly the tool at each position has it, from 0 to 1. */
  readonly #holders = new Map<string, Map<number, number>>();
  /** The terms of names, where words are most often cut short or run together. */
  readonly #inNames = new Set<string>();
  readonly #usualLengths = new Map<string, number>();
  readonly #size: number;

  /** Measures the tools. Each is then to be added. */
  constructor(tools: Fields[]) {
    this.#size = tools.length;
    for (const field of Object.keys(FIELDS) as Field[]) {
      const lengths = tools.map((fields) => fields.get(field)?.length ?? 0).filter(Boolean);
      this.#usualLengths.set(field, lengths.reduce((sum, length) => sum + length, 0) / lengths.length);
    }
  }

  add(position: number, fields: Fields): void {
    const frequencies = new Map<string, number>();
    for (const [field, terms] of fields) {
      const { weight, lengthPenalty } = FIELDS[field];
      const length = terms.length / (this.#usualLengths.get(field) ?? 1);
      const each = weight / (1 - lengthPenalty + lengthPenalty * length);
      for (const term of terms) {
        frequencies.set(term, (frequencies.get(term) ?? 0) + each);
        if ((field === "name" || field === "source") && term.length >= SHORTEST_PART) this.#inNames.add(term);
      }
    }
    for (const [term, frequency] of frequencies) {
      const holders = this.#holders.get(term) ?? new Map();
      this.#holders.set(term, holders.set(position, frequency / (frequency + SATURATION)));
    }
  }

  countOf(term: string): number {
    return this.#holders.get(term)?.size ?? 0;
  }

  /** The terms of names that begin or end with this one, or that it begins with: `owner` and `ownership`. */
  relativesOf(term: string): string[] {
    if (term.length < SHORTEST_PART) return [];
    return [...this.#inNames].filter(
      (other) => other.startsWith(term) || other.endsWith(term) || term.startsWith(other),
    );
  }

  /** How strongly each tool has the best of these weighted terms, so that it gains nothing by having several. */
  strengthsOf(terms: Map<string, number>): Map<number, number> {
    const strengths = new Map<number, number>();
    for (const [term, weight] of terms) {
      for (const [position, strength] of this.#holders.get(term) ?? []) {
        strengths.set(position, Math.max(strengths.get(position) ?? 0, weight * strength));
      }
    }
    return strengths;
  }

  rarityOf(holders: number): number {
    return Math.log(1 + (this.#size + UNSEEN_TOOLS - holders + 0.5) / (holders + 0.5));
  }
}
