/** What one cheap pass learns about a text, so that only the detectors that could match are run. */
export interface Survey {
  length: number;
  digits: number;
  /** The bits of `Has` for the characters that occur. */
  has: number;
}

export const Has = {
  digit: 1,
  lower: 2,
  upper: 4,
  space: 8,
  at: 16,
  colon: 32,
  equals: 64,
  dot: 128,
  hangul: 256,
  /** Full-width forms, and unusual dashes and spaces. */
  variant: 512,
} as const;

const VARIANTS = /[\u00a0\u2007\u2009\u2010-\u2013\u202f\u2212\u3000\uff01-\uff5e]/g;
const FULL_WIDTH_OFFSET = 0xfee0;

const CLASSES = new Uint16Array(0x10000);
for (const [first, last, bits] of [
  ["0", "9", Has.digit],
  ["a", "z", Has.lower],
  ["A", "Z", Has.upper],
  ["À", "Þ", Has.upper],
  ["ß", "ÿ", Has.lower],
  ["Ā", "ț", Has.upper | Has.lower],
  ["\t", " ", Has.space],
  ["@", "@", Has.at],
  ["%", "%", Has.at],
  [":", ":", Has.colon],
  ["=", ">", Has.equals],
  [".", ".", Has.dot],
  ["가", "힣", Has.hangul],
  ["\u00a0", "\u00a0", Has.variant],
  ["\u2007", "\u2013", Has.variant],
  ["\u202f", "\u202f", Has.variant],
  ["\u2212", "\u2212", Has.variant],
  ["\u3000", "\u3000", Has.variant],
  ["\uff01", "\uff5e", Has.variant],
] as const) {
  CLASSES.fill(bits, first.charCodeAt(0), last.charCodeAt(0) + 1);
}

export function survey(text: string): Survey {
  let has = 0;
  let digits = 0;
  for (let index = 0; index < text.length; index++) {
    const bits = CLASSES[text.charCodeAt(index)] as number;
    has |= bits;
    digits += bits & Has.digit;
  }
  return { length: text.length, digits, has };
}

/** Replaces variant characters with their ASCII forms, one for one, so that offsets hold. */
export function toPlain(text: string): string {
  return text.replace(VARIANTS, (variant) => {
    if (variant >= "\uff01") return String.fromCharCode(variant.charCodeAt(0) - FULL_WIDTH_OFFSET);
    return variant.trim() === "" ? " " : "-";
  });
}
