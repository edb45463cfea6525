import type { DataType } from "@/lib/masking/data-types";
import { letterOf, UNSPACED, weightOf } from "./characters";
import { Fingerprint, Kind, NO_RECORD, type Seed, WORDS_PER_FINGERPRINT } from "./fingerprint";
import { JOINED, Letters, SENTENCE_BREAK } from "./letters";
import { isTelling } from "./telling";

/** A shorter number turns up by chance. */
const SHORTEST_NUMBER = 7;
const SHORTEST_LABEL = 16;
const LONGEST_LABEL = 40;
const SHORTEST_PASSAGE = 24;

/** Most short fields are one of these, and have no two words to tell them by. */
const TIME_OR_ID = /^(?:[\da-fTZ :.+-]{0,40}|[ -~]{0,15})$/;
const URL = /\bhttps?:\/\/[^\s<>"'`)\]\\]+/g;
const EMAIL = /(?<![\w.+*-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/g;

/** Takes the fingerprints of one result. */
export class Fingerprinter {
  /** The row or document that the next ones belong to. */
  record = 0;
  count = 0;
  #words = new Int32Array(8);
  readonly #fingerprint: Fingerprint;

  constructor(seed: Seed) {
    this.#fingerprint = new Fingerprint(seed);
  }

  get bytes(): Uint8Array {
    return new Uint8Array(this.#words.buffer, 0, this.count * WORDS_PER_FINGERPRINT * 4);
  }

  /** A value too short or too plain to single anyone out, such as a first name or a city, is left out. */
  personal(type: DataType, raw: string, kind: Kind = Kind.personal): void {
    if (singlesOut(type, raw, this.#fingerprint.ofPersonal(type, raw))) this.#keep(kind);
  }

  whole(kind: Kind, text: string): void {
    if (this.#fingerprint.ofValue(text) > 0) this.#keep(kind);
  }

  exact(text: string): void {
    this.#fingerprint.ofExactly(text);
    this.#keep(Kind.exact);
  }

  text(text: string): void {
    if (text.length * 2 < SHORTEST_LABEL || TIME_OR_ID.test(text)) return;
    const prose = text.includes("://") ? text.replace(URL, (url) => this.#takeUrl(url)) : text;
    if (prose.includes("@")) for (const [address] of prose.matchAll(EMAIL)) this.whole(Kind.label, address);

    const letters = new Letters(prose);
    const kind = letters.length * weightOf(letters.at(0)) <= LONGEST_LABEL ? Kind.label : Kind.passage;
    const leastWeight = kind === Kind.label ? SHORTEST_LABEL : SHORTEST_PASSAGE;
    // Pieces begin anew with each sentence and line, which is where copying usually begins.
    for (let start = 0, sentenceEnd = 0; start < letters.length; ) {
      if (start >= sentenceEnd) sentenceEnd = letters.breaks.indexOf(SENTENCE_BREAK, start + 1);
      let end = this.#fingerprint.ofPiece(letters, start, sentenceEnd);
      if (isTelling(letters, start, end, leastWeight)) this.#keep(kind);
      while (letters.breaks[end] === JOINED && letters.scriptAt(end) !== UNSPACED) end++;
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

function singlesOut(type: DataType, raw: string, weight: number): boolean {
  if (type === "name") return weight >= 5 && (raw.includes(" ") || weightOf(letterOf(raw.charCodeAt(0))) > 1);
  if (type === "address") return weight >= SHORTEST_NUMBER && /\d/.test(raw);
  return weight >= SHORTEST_NUMBER || (weight >= 3 && (type === "email" || type.startsWith("custom:")));
}
