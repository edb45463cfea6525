import { stemmer } from "stemmer";
import { FILLER } from "./synonyms";

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}`;
const RUNS = new RegExp(String.raw`((?:(?=\p{L})[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, "gu");
const CASE_BOUNDARY = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** No word is longer. What is, is an id or a blob. */
const LONGEST_WORD = 40;

/**
 * The words of a text, in lower case. `listPullRequests` gives its parts and itself, so that `GitHub` meets `github`.
 * Korean, Japanese and Chinese give each pair of neighbouring characters, since their words have no fixed edges.
 */
export function wordsIn(text: string): string[] {
  const words: string[] = [];
  for (const [run, unspaced] of text.normalize("NFKC").matchAll(RUNS)) {
    if (unspaced) words.push(...bigrams([...run]));
    else if (run.length <= LONGEST_WORD) {
      const parts = run.split(CASE_BOUNDARY);
      words.push(...(parts.length > 1 ? [...parts, run] : parts).map((part) => part.toLowerCase()));
    }
  }
  return words.filter((word) => !FILLER.has(word));
}

function bigrams(characters: string[]): string[] {
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, index) => characters[index] + character);
}

export function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(word) : word;
}
