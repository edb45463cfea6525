import { EDITS_IN_A_STEP, type Steps } from "./steps";

/** How a text is spelled where it stands. */
export interface Escaping {
  /** Global. Matches one escape. */
  pattern: RegExp;
  /** Spells a mask for that place. */
  spell(text: string): string;
}

const BACKSLASHED = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs;
const backslashed = (text: string) => JSON.stringify(text).slice(1, -1);

export const IN_DOUBLE_QUOTES: Escaping = { pattern: BACKSLASHED, spell: backslashed };
export const IN_SINGLE_QUOTES: Escaping = {
  pattern: BACKSLASHED,
  spell: (text) => backslashed(text).replaceAll("'", "\\'"),
};
export const IN_CSV_QUOTES: Escaping = { pattern: /""/g, spell: (text) => text.replaceAll('"', '""') };

export const IN_HTML: Escaping = {
  pattern: /&#\d{1,5};|&#[xX][\da-fA-F]{1,4};|&nbsp;/g,
  spell: (text) => text,
};

/** What free text may hide a value behind: the escapes of JSON, URLs and HTML. */
export const IN_FREE_TEXT: Escaping = {
  pattern:
    /\\u[\da-f]{4}|\\[nrt](?![a-z]{2})|%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|&#\d{1,5};|&#x[\da-f]{1,4};/gi,
  spell: (text) => text,
};

const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

/** Always one UTF-16 unit. */
function decode(sequence: string): string {
  const second = sequence.charAt(1);
  if (sequence.length === 2) return CONTROLS[second] ?? second;
  if (second === "n") return " ";
  if (sequence.startsWith("%")) return Buffer.from(sequence.replaceAll("%", ""), "hex").toString().charAt(0);
  if (second !== "#") return String.fromCharCode(Number.parseInt(sequence.slice(2), 16));
  return String.fromCharCode(Number(`0${sequence.slice(2, -1)}`));
}

export function* unescaped(raw: string, { pattern }: Escaping): Steps<string> {
  let text = "";
  let pieces: string[] = [];
  let position = 0;
  for (;;) {
    pattern.lastIndex = position;
    const match = pattern.exec(raw);
    if (!match) return text + pieces.join("") + raw.slice(position);
    pieces.push(raw.slice(position, match.index), decode(match[0]));
    position = match.index + match[0].length;
    if (pieces.length < 2 * EDITS_IN_A_STEP) continue;
    text += pieces.join("");
    pieces = [];
    yield;
  }
}

/** Moves places in the unescaped text, which must be in order and apart, to where they stand in `raw`. */
export function* moveToRaw(
  raw: string,
  { pattern }: Escaping,
  places: { start: number; end: number }[],
): Steps {
  let shift = 0;
  let passed = 0;
  pattern.lastIndex = 0;
  let next = pattern.exec(raw);
  for (const place of places) {
    for (const edge of ["start", "end"] as const) {
      while (next && next.index < place[edge] + shift) {
        if (++passed % EDITS_IN_A_STEP === 0) yield;
        shift += next[0].length - 1;
        pattern.lastIndex = next.index + next[0].length;
        next = pattern.exec(raw);
      }
      place[edge] += shift;
    }
  }
}
