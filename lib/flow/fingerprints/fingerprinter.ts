import type { DataType } from "@/lib/masking/data-types";
import { Fingerprint, Kind, NO_RECORD, type Seed, WORDS_PER_FINGERPRINT } from "./fingerprint";
import { DIGIT, JOINED, Letters, SENTENCE_BREAK, UNSPACED, WORD_BREAK } from "./letters";
import { isTelling } from "./telling";

/** The end of a phone number is the same however its country and area are written. */
export const PHONE_TAIL = 9;
export const SHORTEST_LABEL = 16;
const LONGEST_LABEL = 40;
const SHORTEST_PASSAGE = 24;

const URL = /\bhttps?:\/\/[^\s<>"'`)\]\\]+/g;
const EMAIL = /(?<![\w.+*-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/g;

/** Takes the fingerprints of one result. */
export class Fingerprinter {
  /** The row or document that the next ones belong to. */
  record = 0;
  count = 0;
  #words = new Int32Array(16);
  readonly #letters = new Letters();
  readonly #fingerprint: Fingerprint;

  constructor(seed: Seed) {
    this.#fingerprint = new Fingerprint(seed);
  }

  get bytes(): Uint8Array {
    return new Uint8Array(this.#words.buffer, 0, this.count * WORDS_PER_FINGERPRINT * 4);
  }

  /** A value too short or too plain to single anyone out, such as a first name or a city, is left out. */
  personal(type: DataType, raw: string, kind: Kind = Kind.personal): void {
    const letters = this.#letters.read(raw);
    if (!singlesOut(type, letters)) return;
    const start = type === "phone" ? Math.max(0, letters.length - PHONE_TAIL) : 0;
    this.#fingerprint.ofPiece(letters, start, letters.length);
    this.#keep(kind);
  }

  whole(kind: Kind, text: string): void {
    const letters = this.#letters.read(text);
    if (letters.isBlank) return;
    this.#fingerprint.ofPiece(letters, 0, letters.length);
    this.#keep(kind);
  }

  exact(text: string): void {
    this.#fingerprint.ofExactly(text);
    this.#keep(Kind.exact);
  }

  text(text: string): void {
    const prose = text.includes("://") ? text.replace(URL, (url) => this.#takeUrl(url)) : text;
    if (prose.includes("@")) for (const [address] of prose.matchAll(EMAIL)) this.whole(Kind.label, address);

    const letters = this.#letters.read(prose);
    const kind = letters.length * letters.weightAt(0) <= LONGEST_LABEL ? Kind.label : Kind.passage;
    const leastWeight = kind === Kind.label ? SHORTEST_LABEL : SHORTEST_PASSAGE;
    // Pieces begin anew with each sentence and line, which is where copying usually begins.
    for (let start = 0, sentenceEnd = 0; start < letters.length; ) {
      if (start >= sentenceEnd) sentenceEnd = letters.breaks.indexOf(SENTENCE_BREAK, start + 1);
      let end = this.#fingerprint.ofPiece(letters, start, sentenceEnd);
      if (isTelling(letters, start, end, leastWeight)) this.#keep(kind);
      while (letters.breaks[end] === JOINED && letters.scripts[end] !== UNSPACED) end++;
      start = end;
    }
  }

  #takeUrl(url: string): string {
    this.exact(url.replace(/(?<![.,;:!?])[.,;:!?]+$/, ""));
    return "\n";
  }

  #keep(kind: Kind): void {
    const position = this.count++ * WORDS_PER_FINGERPRINT;
    if (position === this.#words.length) {
      const larger = new Int32Array(position * 4);
      larger.set(this.#words);
      this.#words = larger;
    }
    this.#words[position] = this.#fingerprint.high;
    this.#words[position + 1] = this.#fingerprint.tagged(kind, Math.min(this.record, NO_RECORD));
  }
}

function singlesOut(type: DataType, { length, scripts, breaks }: Letters): boolean {
  if (length < 3) return false;
  if (type.startsWith("custom:")) return true;
  if (type === "name")
    return (scripts[0] as number) > DIGIT || breaks.lastIndexOf(WORD_BREAK, length - 1) > 0;
  return length >= 7 && (type !== "address" || scripts.lastIndexOf(DIGIT, length - 1) >= 0);
}
