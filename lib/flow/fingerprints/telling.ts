import { COMMON_WORDS } from "./common-words";
import { ALPHABETIC, DIGIT, HANGUL, JOINED, type Letters, UNSPACED } from "./letters";

const LAST_HEX_LETTER = "f".charCodeAt(0);
const SHORTEST_WORD = 3;
const FEWEST_TELLING_WORDS = 2;

const extend = (key: number, code: number) => (Math.imul(key, 31) + code) & 0x3fffffff;

const COMMON_KEYS = new Set(
  COMMON_WORDS.map((word) => [...word].reduce((key, letter) => extend(key, letter.charCodeAt(0)), 0)),
);

/** Whether these letters tell where they came from: ids, numbers and common phrases do not. */
export function isTelling(letters: Letters, start: number, end: number, leastWeight: number): boolean {
  let weight = 0;
  let tellingWords = 0;
  for (let wordStart = start; wordStart < end; ) {
    let wordEnd = wordStart + 1;
    while (wordEnd < end && letters.breaks[wordEnd] === JOINED) wordEnd++;
    weight += (wordEnd - wordStart) * letters.weightAt(wordStart);
    if (tellingWords < FEWEST_TELLING_WORDS) tellingWords += countTelling(letters, wordStart, wordEnd);
    wordStart = wordEnd;
  }
  return weight >= leastWeight && tellingWords >= FEWEST_TELLING_WORDS;
}

function countTelling(letters: Letters, start: number, end: number): number {
  const { codes, scripts } = letters;
  const script = scripts[start];
  if (script === UNSPACED) return Math.floor((end - start) / 4);
  if (script !== ALPHABETIC && script !== HANGUL) return 0;
  if ((end - start) * letters.weightAt(start) < SHORTEST_WORD) return 0;

  let key = 0;
  let isHex = true;
  for (let position = start; position < end; position++) {
    key = extend(key, codes[position] as number);
    isHex &&= (codes[position] as number) <= LAST_HEX_LETTER;
  }
  const isInsideId = scripts[start - 1] === DIGIT && end < letters.length && scripts[end] === DIGIT;
  return isHex || (isInsideId && end - start < 6) || COMMON_KEYS.has(key) ? 0 : 1;
}
