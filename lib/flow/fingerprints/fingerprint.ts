import { codeAt } from "@/lib/core/code-at";
import type { Keys } from "@/lib/crypto/keys";
import { DIGIT, letterOf, STAR, scriptOf, weightOf } from "./characters";
import type { Letters } from "./letters";

/** What a fingerprint was taken of. The numbers are stored. */
export const Kind = {
  /** A stretch of a longer text. */
  passage: 0,
  /** The whole of a short field, such as a title. */
  label: 1,
  personal: 2,
  /** Personal too, and a way to reach the person whose record it is in. */
  phone: 3,
  /** A URL, or the e-mail address of a record's person, letter for letter. */
  exact: 4,
  /** What the agent was shown instead of a personal value. */
  mask: 5,
  /** What it was shown instead of a secret. */
  cover: 6,
  /** Words in which the gate defused something. */
  altered: 7,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** A fingerprint covers at most this weight of letters, so that a search need look no further from each start. */
export const LONGEST_PIECE = 32;
export const PHONE_TAIL = 9;
const SHORTEST_STREET = 10;
/** Stands for the records of a read beyond those that can be told apart. */
export const NO_RECORD = 0x1fff;
/** A stored fingerprint is two words: 48 bits of hash, 3 of kind and 13 of record. */
export const WORDS_PER_FINGERPRINT = 2;

export type Seed = readonly [number, number];

export function seedOf(keys: Keys): Seed {
  const bytes = Buffer.from(keys.digest("flow", "seed"), "base64url");
  return [bytes.readInt32LE(0), bytes.readInt32LE(4)];
}

/**
 * A keyed hash that grows letter by letter. An HMAC for each value would cost more than the rest of a call, and
 * this is no match for one, so fingerprints are also encrypted when they are stored.
 */
export class Fingerprint {
  readonly #seed: Seed;
  #first = 0;
  #second = 0;

  constructor(seed: Seed) {
    this.#seed = seed;
  }

  get high(): number {
    const spread = Math.imul(this.#first ^ (this.#first >>> 15), 0x85ebca6b);
    return spread ^ (spread >>> 13) ^ this.#second;
  }

  /** 16 bits. */
  get low(): number {
    return this.#second >>> 16;
  }

  restart(): void {
    this.#first = this.#seed[0];
    this.#second = this.#seed[1];
  }

  add(letter: number): void {
    this.#first = extendFirst(this.#first, letter);
    this.#second = extendSecond(this.#second, letter);
  }

  /** Takes the letters from `start`, up to `end` or the longest piece. Returns where it stopped. */
  ofPiece(letters: Letters, start: number, end: number): number {
    this.restart();
    let position = start;
    for (let weight = 0; position < end && weight < LONGEST_PIECE; position++) {
      this.add(letters.at(position));
      weight += weightOf(letters.at(position));
    }
    return position;
  }

  /** The same as `ofPiece`, straight from a short text. Returns the weight that it took, not counting stars. */
  ofValue(text: string, start = 0, end = text.length): number {
    let first = this.#seed[0];
    let second = this.#seed[1];
    let weight = 0;
    let stars = 0;
    for (let position = start; position < end && weight < LONGEST_PIECE; position++) {
      const letter = letterOf(codeAt(text, position));
      if (letter === 0) continue;
      first = extendFirst(first, letter);
      second = extendSecond(second, letter);
      weight += weightOf(letter);
      if (scriptOf(letter) === STAR) stars++;
    }
    this.#first = first;
    this.#second = second;
    return weight - stars;
  }

  ofExactly(text: string): this {
    let first = this.#seed[0];
    let second = this.#seed[1];
    for (let position = 0, end = text.length; position < end; position++) {
      const code = codeAt(text, position);
      first = extendFirst(first, code);
      second = extendSecond(second, code);
    }
    this.#first = first;
    this.#second = second;
    return this;
  }

  /** Takes the part of a value that is the same however it is written: a number's end, or an address's street. */
  ofPersonal(type: string, value: string): number {
    if (type === "phone") return this.ofValue(value, startOfTail(value));
    const comma = type === "address" ? value.indexOf(",", SHORTEST_STREET) : -1;
    return this.ofValue(value, 0, comma === -1 ? value.length : comma);
  }

  /** The second of its stored words. The first is `high`. */
  tagged(kind: Kind, record: number): number {
    return (this.low << 16) | (kind << 13) | record;
  }
}

function startOfTail(phone: string): number {
  let start = phone.length;
  for (let digits = 0; start > 0 && digits < PHONE_TAIL; ) {
    if (scriptOf(letterOf(codeAt(phone, --start))) === DIGIT) digits++;
  }
  return start;
}

function extendFirst(hash: number, letter: number): number {
  return Math.imul(hash ^ letter, 0x01000193);
}

function extendSecond(hash: number, letter: number): number {
  const product = Math.imul(hash + letter, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function readTag(word: number): { kind: Kind; record: number } {
  return { kind: ((word >>> 13) & 7) as Kind, record: word & NO_RECORD };
}
