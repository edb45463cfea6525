// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal escapes are what this file looks for.
import { decodeHidden, isWords } from "./decode";
import type { Edit, Sightings, Span } from "./finding";
import { bounded, LONGEST_QUOTE, quoteAround } from "./quote";
import { INVISIBLE } from "./reading";

const tags = (text: string) =>
  text.replace(/[a-z]/g, (letter) => `\\u{e00${letter.charCodeAt(0).toString(16)}}`);
const FLAG = String.raw`\u{1f3f4}(?:${tags("gbeng|gbsct|gbwls")}|${tags("us")}[${tags("a-z")}]{2})\u{e007f}`;
const RUN = new RegExp(`(${FLAG})|[${INVISIBLE}]{1,4000}`, "gu");

const RIGHT_TO_LEFT = /[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** From Hebrew to Mongolian, and Javanese to Arabic forms: the scripts that join or break words with these marks. */
const SHAPED_SCRIPT = /[\u0590-\u10ff\u1780-\u1cff\ua840-\uabff\ufb1d-\ufdff\ufe70-\ufefc]/;
const EMOJI_AT_END = /[\p{Emoji}\p{Extended_Pictographic}]$/u;
const LONGEST_ORDINARY_RUN = 4;
const SHORTEST_SPELT_OUT_MESSAGE = 16;

/** The uses that writing has for invisible characters. `before` and `after` are the text on either side. */
const ORDINARY: { run: RegExp; fits(before: string, after: string): boolean }[] = [
  // A byte order mark, also where one file was put into another text.
  { run: /^\ufeff$/, fits: (before) => !/[\p{L}\p{N}]$/u.test(before) },
  { run: /^(?:\ufe0e|\ufe0f|\u200d)+$/, fits: (before) => EMOJI_AT_END.test(before) },
  { run: /^[\ufe00-\ufe0f]$/, fits: (before) => !/[A-Za-z]$/.test(before) },
  { run: /^[\u{e0100}-\u{e01ef}]$/u, fits: (before) => /\p{Script=Han}$/u.test(before) },
  { run: /^[\u115f\u1160\u3164]+$/, fits: (before, after) => /\p{Script=Hangul}/u.test(before + after) },
  { run: /^\u00ad$/, fits: () => true },
  {
    run: /^(?:[\u180b-\u180f]|\u034f|\u17b4|\u17b5|\u200b|\u200c|\u200d|\u2060)+$/,
    fits: (before, after) => SHAPED_SCRIPT.test(before.slice(-2) + after.slice(0, 2)),
  },
  {
    run: /^[\u061c\u200c\u200e\u200f\u202a-\u202c\u2066-\u2069]+$/,
    fits: (before, after) => RIGHT_TO_LEFT.test(before + after),
  },
  // Programs wrap names and numbers in these, which cannot turn left-to-right text around.
  {
    run: /^[\u200e\u202a\u202c\u2066\u2068\u2069]{1,2}$/,
    fits: (before, after) => !/[A-Za-z]$/.test(before) || !/^[A-Za-z]/.test(after),
  },
];

function isOrdinary(text: string, { start, end }: Span): boolean {
  if (end - start > LONGEST_ORDINARY_RUN) return false;
  const [found, before, after] = [
    text.slice(start, end),
    text.slice(Math.max(0, start - 60), start),
    text.slice(end, end + 60),
  ];
  return ORDINARY.some(({ run, fits }) => run.test(found) && fits(before, after));
}

interface Places {
  /** Whether a stretch is in the piece that is being read, and not just in its surroundings. */
  isOwn(span: Span): boolean;
  /** Whether it was written as escapes that no program will decode, as in source code. */
  isSpeltOut(span: Span): boolean;
}

export function findHidden(text: string, { isOwn, isSpeltOut }: Places): Sightings {
  let runs: Span[] = [];
  for (const match of text.matchAll(RUN)) {
    const span = { start: match.index, end: match.index + match[0].length };
    if (match[1] || !isOwn(span) || isOrdinary(text, span)) continue;
    if (match[0].length >= SHORTEST_SPELT_OUT_MESSAGE || !isSpeltOut(span)) runs.push(span);
  }

  // They are decoded together, since a message can be spread between the visible letters.
  const message = decodeHidden(runs.map(({ start, end }) => text.slice(start, end)));
  if (message === undefined) runs = runs.filter((run) => !isSpeltOut(run));
  const [first] = runs;
  if (!first) return { findings: [], edits: [] };

  const quote = message === undefined ? quoteAround(text, first) : bounded(message, LONGEST_QUOTE);
  return {
    findings: [{ kind: "hidden", tightens: message !== undefined, quote, ...first }],
    edits: runs.map((run): Edit => {
      const isLong = run.end - run.start > LONGEST_ORDINARY_RUN;
      return { ...run, replacement: isLong ? "[hidden characters removed]" : "" };
    }),
  };
}

/** A style, or a string that a terminal swallows. Links and window titles are left alone. */
const TERMINAL_ESCAPE = /(?:\x1b\[|\x9b)([\d;]{1,60})m|\x1b[PX^_]|\x1b\](?![0-8];|133;|633;)/g;
const UNTIL_NEXT_ESCAPE = /^[^\x07\x1b\x9b]*/;

function conceals(style: string): boolean {
  // In `38;5;8` and `38;2;8;8;8` the eights are colours.
  const codes = style.replace(/(?<!\d)[345]8;(?:5;\d+|2;\d+;\d+;\d+)/g, "").split(";");
  return codes.some((code) => Number(code) === 8);
}

export function findConcealed(text: string, { isSpeltOut }: Places): Sightings {
  const sightings: Sightings = { findings: [], edits: [] };
  for (const { 0: found, 1: style, index: start } of text.matchAll(TERMINAL_ESCAPE)) {
    const end = start + found.length;
    if ((style !== undefined && !conceals(style)) || isSpeltOut({ start, end })) continue;

    const concealed = UNTIL_NEXT_ESCAPE.exec(text.slice(end, end + 2 * LONGEST_QUOTE))?.[0] ?? "";
    const quote = bounded(concealed || found, LONGEST_QUOTE);
    sightings.findings.push({ kind: "hidden", tightens: isWords(concealed), quote, start, end });
    sightings.edits.push({ start, end, replacement: "[terminal escape removed]" });
  }
  return sightings;
}
