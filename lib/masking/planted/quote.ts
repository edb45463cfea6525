import type { Span } from "./finding";

export const LONGEST_QUOTE = 400;
const BEFORE = 80;
const AFTER = 200;

/** In JSON, the string that holds a passage is its surroundings: the next member may be an id or a time. */
const OPENING = /^.*(?:\n|[.!?。] |"\s?[:,]\s?"|[[{]")/s;
const CLOSING = /\n\s*\n|"\s?(?:,\s*"|\s*[}\]])/;

/** A passage from the start of its sentence. Words are left whole, since half of a secret could not be masked. */
export function quoteAround(text: string, { start, end }: Span): string {
  const lead = text.slice(Math.max(0, start - BEFORE), start);
  const opening = OPENING.exec(lead)?.[0] ?? (start > BEFORE ? /^\S*/.exec(lead)?.[0] : "") ?? "";

  const tail = text.slice(end, end + AFTER + 1);
  const blank = tail.length - tail.trimStart().length;
  const closing = tail.slice(blank).search(CLOSING);
  const rest = closing >= 0 ? tail.slice(0, blank + closing) : bounded(tail, AFTER);
  return bounded((lead.slice(opening.length) + text.slice(start, end) + rest).trim(), LONGEST_QUOTE);
}

export function bounded(text: string, longest: number): string {
  if (text.length <= longest) return text;
  let end = longest - 1;
  while (end > 0 && /[!-~\ud800-\udbff]/.test(text.charAt(end - 1))) end--;
  return `${text.slice(0, end)}…`;
}
