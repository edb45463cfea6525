import { stemmer } from "stemmer";
import { FILLER } from "./synonyms";

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}`;
const RUNS = new RegExp(
  String.raw`((?:(?=\p{L})[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`,
  "gu",
);
const CASE_BOUNDARY = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** No word is longer. What is, is an id or a blob. */
const LONGEST_WORD = 40;

/**
 * The words of a text in lower case, each as its parts: `listPullRequests` has three.
 * Korean, Japanese and Chinese give each pair of neighbouring characters, since their words have no fixed edges.
 */
function wordsIn(text: string): string[][] {
  const words: string[][] = [];
  for (const [run, unspaced] of text.normalize("NFKC").matchAll(RUNS)) {
    if (unspaced) words.push(...bigrams([...run]).map((pair) => [pair]));
    else if (run.length <= LONGEST_WORD)
      words.push(run.split(CASE_BOUNDARY).map((part) => part.toLowerCase()));
  }
  return words;
}

/** What a tool's text is found by. `GitHub` gives `git`, `hub` and `github`, since people write it either way. */
export function wordsToIndex(text: string): string[] {
  return wordsIn(text)
    .flatMap((parts) => [...parts, ...parts.slice(1).map((part, index) => parts[index] + part)])
    .filter((word) => !FILLER.has(word));
}

/** The terms of a need. Parts or neighbours are one term where the catalog spells them as one word. */
export function termsOfNeed(need: string, isKnown: (term: string) => boolean): string[] {
  const words = wordsIn(need)
    .flatMap((parts) => (isKnown(stemOf(parts.join(""))) ? parts.join("") : parts))
    .filter((word) => !FILLER.has(word));
  const joined = words.slice(1).map((word, index) => stemOf(words[index] + word));
  return [...new Set([...words.map(stemOf), ...joined.filter(isKnown)])];
}

function bigrams(characters: string[]): string[] {
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, index) => characters[index] + character);
}

export function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(word) : word;
}
