import { setImmediate as nextTurn } from "node:timers/promises";
import { ALPHABETIC, DIGIT, STAR, UNSPACED, weightOf } from "./characters";
import { Fingerprint, Kind, LONGEST_PIECE, PHONE_TAIL, type Seed } from "./fingerprint";
import { JOINED, Letters } from "./letters";
import type { FingerprintTable, Sighting } from "./table";

const LETTERS_PER_TURN = 32_768;

/** A remembered piece that a text holds. */
export interface Match<Read> {
  letters: number;
  /** The latest first. */
  sightings: Sighting<Read>[];
}

/** Takes time linear in the text. A mask that is only part of a longer one, as `J**` of `J***`, is no match. */
export async function search<Read>(
  table: FingerprintTable<Read>,
  seed: Seed,
  text: string,
): Promise<Match<Read>[]> {
  const letters = new Letters(text);
  const fingerprint = new Fingerprint(seed);
  const lengths = new Map<number, number>();
  let maskedUntil = 0;

  for (let start = 0; start < letters.length; start++) {
    if (start % LETTERS_PER_TURN === LETTERS_PER_TURN - 1) await nextTurn();
    if (!mayStart(letters, start)) continue;

    let longestMask: number | undefined;
    fingerprint.restart();
    for (let end = start, weight = 0; end < letters.length && weight < LONGEST_PIECE; ) {
      fingerprint.add(letters.at(end));
      weight += weightOf(letters.at(end++));
      const handle = weight >= LONGEST_PIECE || mayEnd(letters, end) ? table.find(fingerprint) : undefined;
      if (handle === undefined) continue;
      if (table.kindOf(handle) !== Kind.mask) lengths.set(handle, end - start);
      else if (end > maskedUntil) [longestMask, maskedUntil] = [handle, end];
    }
    if (longestMask !== undefined) lengths.set(longestMask, maskedUntil - start);
  }
  return [...lengths].map(([handle, length]) => ({ letters: length, sightings: table.sightings(handle) }));
}

/** A phone's tail may begin inside a number, and a mask directly after Markdown's stars. */
function mayStart(letters: Letters, position: number): boolean {
  const { breaks } = letters;
  if (breaks[position] !== JOINED) return true;
  const script = letters.scriptAt(position);
  return (
    script === UNSPACED || script === STAR || (script === DIGIT && breaks[position + PHONE_TAIL] !== JOINED)
  );
}

/** Korean particles follow a name with no space. */
function mayEnd(letters: Letters, position: number): boolean {
  const script = letters.scriptAt(position);
  return letters.breaks[position] !== JOINED || (script !== ALPHABETIC && script !== DIGIT);
}
