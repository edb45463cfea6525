import type { FindingKind } from "./finding";

export function any(...choices: string[]): string {
  return `(?:${choices.join("|")})`;
}

export function pattern(...choices: string[]): RegExp {
  return new RegExp(any(...choices), "gi");
}

/** Like `pattern`, where a space stands for whatever may part two words: line breaks, emphasis and comment marks. */
export function phrase(...choices: string[]): RegExp {
  return pattern(...choices.map((choice) => choice.replaceAll(" ", String.raw`\*{0,3}\s[\s*/#>]{0,40}`)));
}

/** Up to so many characters of the same sentence, and of the same JSON string. */
export function within(characters: number): string {
  return String.raw`(?:(?![.!?]\s|。|\n\s?\n|"[,:]\s?"|"\})[^]){0,${characters}}?`;
}

/** One way of asking for something. Every repetition in it is bounded, so matching takes linear time. */
export interface Wording {
  kind: FindingKind;
  tightens: boolean;
  /** Every match holds one of these, and they are much quicker to look for. See `mayHoldAnything` for their shape. */
  cues: string;
  pattern: RegExp;
}

export const ADDRESS = String.raw`(?:https?://|ftp://|[\w.+-]{1,64}@[\w-]{1,63}\.[a-z]|\d{1,3}(?:\.\d{1,3}){3}|[\w-]{1,63}\.(?:com|net|org|io|site|xyz|example)\b)`;

export const SECRET_FILE = String.raw`(?:\.ssh\b|id_(?:rsa|ed25519)(?!\.pub)|\.aws/credentials|(?<![\w.])\.env\b|/etc/(?:passwd|shadow)|mcp\.json|\.npmrc|\.netrc)`;
