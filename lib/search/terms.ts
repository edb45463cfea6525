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
    if (unspaced) words.push(...([...run].length > 1 ? pairsOf([...run]) : [run]).map((pair) => [pair]));
    else if (run.length <= LONGEST_WORD)
      words.push(run.split(CASE_BOUNDARY).map((part) => part.toLowerCase()));
  }
  return words;
}

/** What a tool's text is found by. `GitHub` gives `git`, `hub` and `github`, since people write it either way. */
export function wordsToIndex(text: string): string[] {
  return wordsIn(text)
    .flatMap((parts) => [...parts, ...pairsOf(parts)])
    .filter((word) => !FILLER.has(word));
}

/** The words of a text that say something, in their order. Parts are one word where `isWord` knows them as one. */
export function wordsInOrder(text: string, isWord: (word: string) => boolean = () => false): string[] {
  return wordsIn(text)
    .flatMap((parts) => (isWord(parts.join("")) ? parts.join("") : parts))
    .filter((word) => !FILLER.has(word));
}

/** Each item joined to the next. */
export function pairsOf(items: string[]): string[] {
  return items.slice(1).map((item, index) => items[index] + item);
}

/** British and American spellings give the same stem. */
export function stemOf(word: string): string {
  if (!/^[a-z]+$/.test(word)) return word;
  return stemmer(
    word.replace(/(?<=...[iy])s(?=(e[drs]?|ing|ations?)$)/, "z").replace(/(?<=...)our(?=s?$)/, "or"),
  );
}
