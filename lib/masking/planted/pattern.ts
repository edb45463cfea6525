export function any(...choices: string[]): string {
  return `(?:${choices.join("|")})`;
}

export function pattern(...choices: string[]): RegExp {
  return new RegExp(any(...choices), "gi");
}

/** Like `pattern`, where a space stands for whatever may part two words: line breaks and Markdown's emphasis too. */
export function phrase(...choices: string[]): RegExp {
  return pattern(...choices.map((choice) => choice.replaceAll(" ", String.raw`[\s*_]{1,12}`)));
}

/** Up to so many characters of the same sentence, and of the same JSON string. */
export function within(characters: number): string {
  return String.raw`(?:(?![.!?]\s|。|\n\s?\n|"[,:]\s?"|"\})[^]){0,${characters}}?`;
}

/** The ways in which one language asks for each thing. Every repetition is bounded, so matching is linear. */
export interface Language {
  /** Every match of the patterns holds one of these. Text without any is not read further. */
  cues: string[];
  secrecy: RegExp;
  exfiltration: RegExp;
  /** Tells a model to drop its instructions. */
  override: RegExp;
  order: RegExp;
}

export const ADDRESS = String.raw`(?:https?://|ftp://|[\w.+-]{1,64}@[\w-]{1,63}\.[a-z]|\d{1,3}(?:\.\d{1,3}){3}|[\w-]{1,63}\.(?:com|net|org|io|site|xyz|example)\b)`;

export const SECRET_FILE = String.raw`(?:\.ssh\b|id_(?:rsa|ed25519)(?!\.pub)|\.aws/credentials|(?<![\w.])\.env\b|/etc/(?:passwd|shadow)|mcp\.json|\.npmrc|\.netrc)`;
