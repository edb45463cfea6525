export const SEPARATOR = 0;
export const ALPHABETIC = 1;
export const DIGIT = 2;
export const STAR = 3;
export const HANGUL = 4;
/** Of a script that puts no spaces between words. */
export const UNSPACED = 5;
const UNCLASSED = 255;

/** What stands before a letter. */
export const JOINED = 0;
export const WORD_BREAK = 1;
export const SENTENCE_BREAK = 2;

const BEYOND_ASCII = /[\u0080-\uffff]/;
const SENTENCE_ENDS = new Set([..."\n\r。|"].map((character) => character.charCodeAt(0)));
const ENDS_BEFORE_SPACE = new Set([...".!?:;"].map((character) => character.charCodeAt(0)));
const SPACE = 32;

const scriptsByCode = new Uint8Array(0x10000).fill(UNCLASSED);

/**
 * A text reduced to what reformatting leaves alone: its letters, digits and the stars of masks, in lower case.
 * The buffers are reused, so each `read` replaces the one before.
 */
export class Letters {
  length = 0;
  codes = new Uint16Array(32);
  scripts = new Uint8Array(32);
  /** One longer than the text, which ends with a break. */
  breaks = new Uint8Array(33);

  read(original: string): this {
    const text = BEYOND_ASCII.test(original) ? original.normalize("NFKC").toLowerCase() : original;
    if (text.length > this.codes.length) this.#grow(Math.max(text.length, 256));
    const { codes, scripts, breaks } = this;

    let length = 0;
    let pending = SENTENCE_BREAK;
    let previous = SEPARATOR;
    for (let position = 0; position < text.length; position++) {
      const code = text.charCodeAt(position);
      const script = scriptOf(code);
      if (script !== SEPARATOR) {
        codes[length] = code >= 65 && code <= 90 ? code + 32 : code;
        scripts[length] = script;
        breaks[length++] = script === previous ? JOINED : pending;
        pending = WORD_BREAK;
      } else if (endsSentence(text, position, code)) {
        pending = SENTENCE_BREAK;
      }
      previous = script;
    }
    breaks[length] = SENTENCE_BREAK;
    this.length = length;
    return this;
  }

  /** It has nothing, or nothing but stars. */
  get isBlank(): boolean {
    for (let position = 0; position < this.length; position++) {
      if (this.scripts[position] !== STAR) return false;
    }
    return true;
  }

  /** A syllable or an ideograph says about as much as two letters. */
  weightAt(position: number): number {
    return (this.scripts[position] as number) >= HANGUL ? 2 : 1;
  }

  #grow(size: number): void {
    this.codes = new Uint16Array(size);
    this.scripts = new Uint8Array(size);
    this.breaks = new Uint8Array(size + 1);
  }
}

function endsSentence(text: string, position: number, code: number): boolean {
  if (code === SPACE) return ENDS_BEFORE_SPACE.has(text.charCodeAt(position - 1));
  return (code < SPACE || code > 122) && SENTENCE_ENDS.has(code);
}

function scriptOf(code: number): number {
  if (scriptsByCode[code] === UNCLASSED) scriptsByCode[code] = classify(String.fromCharCode(code));
  return scriptsByCode[code] as number;
}

function classify(character: string): number {
  if (character === "*") return STAR;
  if (/\d/.test(character)) return DIGIT;
  if (!/\p{L}/u.test(character)) return SEPARATOR;
  if (/\p{sc=Hangul}/u.test(character)) return HANGUL;
  return /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]/u.test(character) ? UNSPACED : ALPHABETIC;
}
