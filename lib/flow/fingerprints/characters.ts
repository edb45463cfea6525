export const SEPARATOR = 0;
export const ALPHABETIC = 1;
export const DIGIT = 2;
export const STAR = 3;
export const HANGUL = 4;
/** Of a script that puts no spaces between words. */
export const UNSPACED = 5;

const UNCLASSED = -1;
const letters = new Int32Array(0x10000).fill(UNCLASSED);

/**
 * What reformatting leaves of a character: 0 for a separator, and otherwise its script above its code, in lower case
 * and without width or accent. One number, since this runs for every character of every result.
 */
export function letterOf(code: number): number {
  const known = letters[code] as number;
  return known === UNCLASSED ? classify(code) : known;
}

export const scriptOf = (letter: number) => letter >>> 16;

/** A syllable or an ideograph says about as much as two letters. */
export const weightOf = (letter: number) => (scriptOf(letter) >= HANGUL ? 2 : 1);

function classify(code: number): number {
  const character = String.fromCharCode(code).normalize("NFKC");
  const script = scriptOfCharacter(character);
  const plain = script === ALPHABETIC ? character.normalize("NFD").toLowerCase() : character;
  letters[code] = script === SEPARATOR ? 0 : (script << 16) | plain.charCodeAt(0);
  return letters[code];
}

function scriptOfCharacter(character: string): number {
  if (character === "*") return STAR;
  if (/^\d$/.test(character)) return DIGIT;
  if (!/^\p{L}/u.test(character)) return SEPARATOR;
  if (/\p{sc=Hangul}/u.test(character)) return HANGUL;
  return /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]/u.test(character) ? UNSPACED : ALPHABETIC;
}
