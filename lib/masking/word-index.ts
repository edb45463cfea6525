import type { DataType, Span } from "./data-types";

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const FIRST_CJK = 0x2e80;

/** Korean and Japanese attach particles to a word, so only letters of other scripts and digits continue one. */
function continuesWord(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  if (code < 0x80) return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
  return code < FIRST_CJK && WORD_CHARACTER.test(text.charAt(index));
}

function folded(text: string, index: number): number {
  const code = text.charCodeAt(index);
  if (code < 0x80) return code | 0x20;
  return code < FIRST_CJK ? text.charAt(index).toLowerCase().charCodeAt(0) : code;
}

/** A small integer for the first two characters, whatever their case. */
export function openingOf(text: string, index: number): number {
  return (folded(text, index) * 8191 + folded(text, index + 1)) & 0xfffffff;
}

/** Finds whole words and phrases of two or more characters, in time that does not depend on how many there are. */
export class WordIndex {
  readonly #types = new Map<string, DataType>();
  /** Longest first. */
  readonly #lengthsByOpening = new Map<number, number[]>();
  /** By folded ASCII code: whether any word starts with it. It rules out most places of a text at one look. */
  readonly #initials = new Uint8Array(0x80);
  readonly #why: string;
  readonly #ignoresCase: boolean;

  constructor(why: string, { ignoresCase }: { ignoresCase: boolean }) {
    this.#why = why;
    this.#ignoresCase = ignoresCase;
  }

  get isEmpty(): boolean {
    return this.#types.size === 0;
  }

  add(word: string, type: DataType): void {
    this.#types.set(this.#spell(word), type);
    const initial = folded(word, 0);
    if (initial < 0x80) this.#initials[initial] = 1;
    const opening = openingOf(word, 0);
    const lengths = this.#lengthsByOpening.get(opening) ?? [];
    if (lengths.includes(word.length)) return;
    this.#lengthsByOpening.set(
      opening,
      [...lengths, word.length].sort((a, b) => b - a),
    );
  }

  find(text: string): Span[] {
    const spans: Span[] = [];
    for (let start = 0; start < text.length - 1; start++) {
      const code = text.charCodeAt(start);
      if (code < 0x80 && this.#initials[code | 0x20] === 0) continue;
      if (continuesWord(text, start - 1) && continuesWord(text, start)) continue;
      const span = this.#longestAt(text, start);
      if (!span) continue;
      spans.push(span);
      start = span.end - 1;
    }
    return spans;
  }

  #longestAt(text: string, start: number): Span | undefined {
    const lengths = this.#lengthsByOpening.get(openingOf(text, start));
    if (!lengths) return undefined;
    for (const length of lengths) {
      const end = start + length;
      if (end > text.length || (continuesWord(text, end) && continuesWord(text, end - 1))) continue;
      const type = this.#types.get(this.#spell(text.slice(start, end)));
      if (type) return { start, end, type, why: this.#why };
    }
    return undefined;
  }

  #spell(word: string): string {
    return this.#ignoresCase ? word.toLowerCase() : word;
  }
}
