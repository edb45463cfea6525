import { ALPHABETIC, DIGIT, HANGUL, letterOf, UNSPACED, weightOf } from "./characters";
import { COMMON_WORDS } from "./common-words";
import { JOINED, type Letters } from "./letters";

const LAST_HEX_LETTER = letterOf("f".charCodeAt(0));
const SHORTEST_WORD = 3;
const FEWEST_TELLING_WORDS = 2;

const extend = (key: number, code: number) => (Math.imul(key, 31) + code) & 0x3fffffff;

const COMMON_KEYS = new Set(
  COMMON_WORDS.map((word) =>
    [...word].reduce((key, letter) => extend(key, letterOf(letter.charCodeAt(0))), 0),
  ),
);

/** Whether these letters tell where they came from: ids, numbers and common phrases do not. */
export function isTelling(letters: Letters, start: number, end: number, leastWeight: number): boolean {
  let weight = 0;
  let tellingWords = 0;
  for (let wordStart = start; wordStart < end; ) {
    let wordEnd = wordStart + 1;
    while (wordEnd < end && letters.breaks[wordEnd] === JOINED) wordEnd++;
    weight += (wordEnd - wordStart) * weightOf(letters.at(wordStart));
    if (tellingWords < FEWEST_TELLING_WORDS) tellingWords += countTelling(letters, wordStart, wordEnd);
    wordStart = wordEnd;
  }
  return weight >= leastWeight && tellingWords >= FEWEST_TELLING_WORDS;
}

function countTelling(letters: Letters, start: number, end: number): number {
  const script = letters.scriptAt(start);
  if (script === UNSPACED) return Math.floor((end - start) / 4);
  if (script !== ALPHABETIC && script !== HANGUL) return 0;
  if ((end - start) * weightOf(letters.at(start)) < SHORTEST_WORD) return 0;

  let key = 0;
  let isHex = true;
  for (let position = start; position < end; position++) {
    key = extend(key, letters.at(position));
    isHex &&= letters.at(position) <= LAST_HEX_LETTER;
  }
  const isInsideId = letters.scriptAt(start - 1) === DIGIT && letters.scriptAt(end) === DIGIT;
  return isHex || (isInsideId && end - start < 6) || COMMON_KEYS.has(key) ? 0 : 1;
}
