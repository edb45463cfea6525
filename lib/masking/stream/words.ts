import { PROVINCE } from "../detect/addresses/korean";
import { mayHoldKoreanName } from "../detect/names/korean";
import { isIntroduced } from "../detect/names/latin-context";
import { describeWord, PARTICLES } from "../detect/names/latin-words";
import { anyOf, UPPER } from "../detect/patterns";

/** For a character class: spaces, and each character of the scripts that use none. */
export const WORD_ENDS = String.raw`\s\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff`;

const LOWER_CASE_WORD = /^[a-z]{1,15}[,.]?$/;
const CAPITALISED_WORD = /^[("“*]{0,3}([A-Z][a-z]*)(?:['’][a-z]{1,2})?[,.!?)"”*]{0,4}$/;
const HAS_CAPITAL = new RegExp(`[${UPPER}Ａ-Ｚ]`);
const HAS_HANGUL = /[가-힣]/;
const PARTICLE = new RegExp(`^${anyOf(PARTICLES)}$`);
const KOREAN_REGION = new RegExp(`(?:[가-힣][시군구]|${PROVINCE})$`);
const KOREAN_ROAD = /[가-힣][로길읍면동리가]$/;

const PASSWORD = /pass(?:word|wd|phrase)|pwd/i;
const NAMING = /name/i;
const DIGIT = /[\d０-９]/;
const CODE_LIKE = /[@＠=:：%\\|<_]|\w[!#$^&*]+\w|^-p|[!-~]{16}/;

/** As many words as can follow before the detectors can tell. */
const Words = { keyHeaders: 24, passphrase: 12, givenName: 4, number: 3, usual: 2, next: 1 };

/**
 * How many plain words must follow a word before it can be judged. Zero for a plain word: one that starts no value
 * and makes none of the words after it a value.
 */
export function wordsToAwait(word: string, before: string, secretsOnly: boolean): number {
  if (PASSWORD.test(word)) return Words.passphrase;
  if (!secretsOnly && NAMING.test(word)) return Words.givenName;
  if (LOWER_CASE_WORD.test(word)) return 0;
  if (word.includes("-----BEGIN")) return Words.keyHeaders;
  if (DIGIT.test(word)) return Words.number;
  if (CODE_LIKE.test(word)) return Words.usual;
  if (secretsOnly) return 0;
  if (HAS_CAPITAL.test(word)) return isOrdinary(word, before) ? 0 : Words.usual;
  if (!HAS_HANGUL.test(word)) return 0;
  if (KOREAN_REGION.test(word)) return Words.number;
  return KOREAN_ROAD.test(word) || mayHoldKoreanName(word) ? Words.next : 0;
}

/** Such as "van" and "de", which do not show that a name has ended. */
export const joinsNames = (word: string) => PARTICLE.test(word);

/** Most capitals only open a sentence. */
function isOrdinary(word: string, before: string): boolean {
  const letters = CAPITALISED_WORD.exec(word)?.[1];
  if (!letters) return false;
  if (letters.length === 1) return /^[AI](?!\.)/.test(word);
  const { common, given, family } = describeWord(letters, 0);
  return common && !given && !family && !isIntroduced(before, before.length);
}
