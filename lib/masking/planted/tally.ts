import { createHash, type Hash } from "node:crypto";
import type { Finding, Span } from "./finding";

const MOST_TIGHTENING = 12;
const MOST_ALTERED = 200;
/** Characters on either side of a change. */
const SURROUNDINGS = 40;

/** What was found in one value. It stays small whatever the value holds. */
export class Tally {
  readonly altered = new Set<string>();
  readonly #tightening = new Map<string, Finding>();
  /** The first of each kind. */
  readonly #warnings = new Map<string, Finding>();
  #rest: Hash | undefined;

  add({ kind, tightens, quote }: Finding): void {
    const key = `${kind}:${quote}`;
    if (!tightens) {
      if (!this.#warnings.has(kind)) this.#warnings.set(kind, { kind, tightens, quote });
    } else if (this.#tightening.size < MOST_TIGHTENING) {
      this.#tightening.set(key, { kind, tightens, quote });
    } else if (!this.#tightening.has(key)) {
      this.#rest = (this.#rest ?? createHash("sha256")).update(key);
    }
  }

  hasRoomFor(changes: number): boolean {
    return this.altered.size + changes < MOST_ALTERED;
  }

  /** Notes the words around a change, given its place in the changed text. */
  addChange(text: string, { start, end }: Span): void {
    const before = text.slice(Math.max(0, start - SURROUNDINGS), start);
    const after = text.slice(end, end + SURROUNDINGS);
    const words = [
      start > SURROUNDINGS ? before.replace(/^\S*\s(?=.*\S)/s, "") : before,
      text.slice(start, end),
      end + SURROUNDINGS < text.length ? after.replace(/(?<=\S)\s+\S*$/, "") : after,
    ];
    this.altered.add(words.join("").trim());
  }

  /** Those that tighten come first. */
  findings(): Finding[] {
    const tightening = [...this.#tightening.values()];
    const last = tightening.at(-1);
    if (last && this.#rest) last.rest = this.#rest.digest("base64url");
    return [...tightening, ...this.#warnings.values()];
  }
}
