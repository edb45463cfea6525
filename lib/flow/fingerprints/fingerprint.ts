import type { Keys } from "@/lib/crypto/keys";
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

  add(code: number): void {
    this.#first = Math.imul(this.#first ^ code, 0x01000193);
    const second = Math.imul(this.#second + code, 0x9e3779b1);
    this.#second = second ^ (second >>> 15);
  }

  /** Takes the letters from `start`, up to `end` or the longest piece. Returns where it stopped. */
  ofPiece(letters: Letters, start: number, end: number): number {
    this.restart();
    let position = start;
    for (let weight = 0; position < end && weight < LONGEST_PIECE; position++) {
      this.add(letters.codes[position] as number);
      weight += letters.weightAt(position);
    }
    return position;
  }

  ofExactly(text: string): this {
    this.restart();
    for (let position = 0; position < text.length; position++) this.add(text.charCodeAt(position));
    return this;
  }

  /** The second of its stored words. The first is `high`. */
  tagged(kind: Kind, record: number): number {
    return (this.low << 16) | (kind << 13) | record;
  }
}

export function readTag(word: number): { kind: Kind; record: number } {
  return { kind: ((word >>> 13) & 7) as Kind, record: word & NO_RECORD };
}
