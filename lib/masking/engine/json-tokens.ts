import { codeAt } from "@/lib/core/code-at";

/** The first tokens of JSON, or of the rows that Python and Node print. Brackets in prose seldom begin so. */
export const JSON_START =
  /(?:\[\s{0,40}){0,4}\{\s{0,80}(?:"[^"\n]{0,100}"\s{0,4}:|'[^'\n]{0,100}':|[A-Za-z_]\w{0,40}: ['\d])|\[\s{0,40}(?:["']|[[(]\s{0,40}(?:["']|-?\d{1,20},)|[A-Z]\w{0,30}\([\w[(']{1,40}[=(,'])|^\((?:\d{1,20}, |'[^'\n]{0,100}',)/m;

export const NUMBER = /-?\d{1,400}(?:\.\d{1,400})?(?:[eE][+-]?\d{1,20})?/y;
export const CONSTANT =
  /true|false|null|None|True|False|undefined|NaN|nan|-?Infinity|datetime\.timezone\.utc/y;
export const CALL = /[A-Za-z_][\w.]{0,40}\(/y;
export const BARE_KEY = /[A-Za-z_]\w{0,63}(?=: |=)/y;

const TAB = 0x09;
const NEWLINE = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
export const QUOTE = 0x22;
export const APOSTROPHE = 0x27;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const EQUALS = 0x3d;
const BACKSLASH = 0x5c;
export const isOpener = (code: number) => code === 0x7b || code === 0x5b || code === 0x28;
export const isCloser = (code: number) => code === 0x7d || code === 0x5d || code === 0x29;
export const OPEN_BRACE = 0x7b;

/** Looks at the tokens of one text. Nothing here moves or changes anything. */
export class JsonTokens {
  readonly #text: string;
  #nextBackslash = -1;

  constructor(text: string) {
    this.#text = text;
  }

  /** The first quote in the range that is like the one at `opening` and not escaped, or -1. */
  closingQuote(opening: number, from: number, limit: number): number {
    const text = this.#text;
    const quote = text.charAt(opening);
    for (
      let index = text.indexOf(quote, from);
      index !== -1 && index < limit;
      index = text.indexOf(quote, index + 1)
    ) {
      let before = index - 1;
      while (codeAt(text, before) === BACKSLASH) before--;
      if ((index - before) % 2 === 1) return index;
    }
    return -1;
  }

  hasEscapes(start: number, end: number): boolean {
    if (this.#nextBackslash < start) {
      const index = this.#text.indexOf("\\", start);
      this.#nextBackslash = index === -1 ? this.#text.length : index;
    }
    return this.#nextBackslash < end;
  }

  endsValue(index: number): boolean {
    const next = this.skipSpace(index);
    const code = codeAt(this.#text, next);
    return code === COMMA || isCloser(code) || next === this.#text.length;
  }

  skipSpace(start: number): number {
    let index = start;
    while (isSpace(codeAt(this.#text, index))) index++;
    return index;
  }

  match(pattern: RegExp, start: number): string | undefined {
    pattern.lastIndex = start;
    return pattern.test(this.#text) ? this.#text.slice(start, pattern.lastIndex) : undefined;
  }
}

export function isSpace(code: number): boolean {
  return code <= 0x20 && (code === SPACE || code === NEWLINE || code === RETURN || code === TAB);
}
