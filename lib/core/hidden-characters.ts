/** Controls, format and direction marks, unusual spaces, and whatever else draws nothing or has no agreed shape. */
const HIDDEN = String.raw`[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
const hiddenInLine = new RegExp(`(?:(?! )${HIDDEN}){1,1000}`, "gu");
const hiddenInBlock = new RegExp(String.raw`(?:(?![ \t\n]|\r\n)${HIDDEN}){1,1000}`, "gu");

export interface TextPart {
  /** Where it starts in the whole text. */
  at: number;
  text: string;
  hidden: boolean;
}

/** Splits text into what can be seen and what cannot. In `multiline` text, line ends and tabs can be seen. */
export function splitHidden(text: string, multiline: boolean): TextPart[] {
  const parts: TextPart[] = [];
  let at = 0;
  for (const match of text.matchAll(multiline ? hiddenInBlock : hiddenInLine)) {
    if (match.index > at) parts.push({ at, text: text.slice(at, match.index), hidden: false });
    parts.push({ at: match.index, text: match[0], hidden: true });
    at = match.index + match[0].length;
  }
  if (at < text.length) parts.push({ at, text: text.slice(at), hidden: false });
  return parts;
}

export function nameCodePoints(text: string): string {
  const hex = (character: string) => (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return Array.from(text, (character) => `U+${hex(character).padStart(4, "0")}`).join(" ");
}
