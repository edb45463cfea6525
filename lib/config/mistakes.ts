import { distance } from "fastest-levenshtein";
import { setupFailed } from "@/lib/core/errors";

/** The keys and list positions that lead to a value. */
export type Path = readonly PropertyKey[];

export interface Place {
  line: number;
  column?: number;
  path: Path;
}

export interface Fault {
  path: Path;
  cause: string;
}

export const CONFIG_FILE = "configuration file";

export const LOSES_ENTRIES =
  "lacks entries that were made in the console. Add them (config export prints them), or remove them there";

/** Gathers what is wrong with a file, so that it is all reported at once. A cause never quotes a value. */
export class Mistakes {
  readonly #file: string;
  readonly #kind: string;
  readonly #found = new Map<string, Place & { cause: string }>();

  constructor(file: string, kind = CONFIG_FILE) {
    this.#file = file;
    this.#kind = kind;
  }

  /** Only the first mistake about a value is kept, since later ones tend to follow from it. */
  add(place: Place, cause: string): void {
    const key = JSON.stringify([place.line, place.path]);
    if (!this.#found.has(key)) this.#found.set(key, { ...place, cause });
  }

  throwIfAny(): void {
    if (this.#found.size === 0) return;
    const count = this.#found.size === 1 ? "a mistake" : `${this.#found.size} mistakes`;
    const lines = [...this.#found.values()]
      .sort((a, b) => a.line - b.line)
      .map(({ cause, ...place }) => `  ${describePlace(this.#file, place)} ${cause}`);
    const outcome = this.#kind === CONFIG_FILE ? ", so none of it was applied" : "";
    throw setupFailed([`The ${this.#kind} has ${count}${outcome}:`, ...lines].join("\n"));
  }
}

export function describeFault(
  read: { file: string; placeOf(path: Path): Place },
  { path, cause }: Fault,
): string {
  return `${describePlace(read.file, read.placeOf(path))} ${cause}`;
}

function describePlace(file: string, { line, column, path }: Place): string {
  const position = column === undefined ? `${file}:${line}:` : `${file}:${line}:${column}:`;
  return path.length > 0 ? `${position} ${path.map(printableKey).join(".")}:` : position;
}

/** A missing colon or space turns a value into part of a key, so only keys that look like names are shown. */
export function printableKey(key: PropertyKey): string {
  return /^[\p{L}\p{N}._-]{1,32}$/u.test(String(key)) ? String(key) : "…";
}

/** Names may come from a source, so only a plain one is ever suggested. */
export function hintFor(name: string, candidates: Iterable<string>): string {
  const plain = [...candidates].filter((candidate) => /^[\p{L}\p{N} ._-]{1,64}$/u.test(candidate));
  return didYouMean(closest(name, plain));
}

export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(2, word.length / 3 + 1);
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits <= least && (best === undefined || edits < least)) [best, least] = [candidate, edits];
  }
  return best;
}

/** A sentence to append to a cause, or nothing. */
export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? "" : `. Did you mean ${suggestion}?`;
}
