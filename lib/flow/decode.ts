import { endOf, matchAt } from "@/lib/masking/detect/patterns";
import { Pace, type Steps } from "@/lib/masking/engine/steps";

const MOST_LAYERS = 3;
const MOST_MISALIGNED_STARTS = 8;

const PERCENT_RUN = /(?:%[0-9a-f]{2})+/gi;
const ESCAPE = /\\u([0-9a-f]{4})|\\x([0-9a-f]{2})|&#x([0-9a-f]{1,4});|&#(\d{1,5});|\\[nrt]/gi;
const BASE64_RUN = /[\w+/-]{7,}={0,2}/g;
const WRAPPED_BASE64 = /(?<![\w+/-])(?:[\w+/-]{16,1000}\r?\n)+[\w+/-]*={0,2}/g;
const HEX = /^(?:[0-9a-f]{2})+$/i;
/** Decoding one run or escape takes about as long as masking this many characters. */
const COST_OF_A_MATCH = 64;

/** The text, and what it says once URL-encoding, escapes, base64 and hex are undone, a layer at a time. */
export function* readingsOf(text: string, pace = new Pace()): Steps<string[]> {
  const readings = [text];
  let layer = text;
  for (let depth = 0; depth < MOST_LAYERS && layer !== ""; depth++) {
    const unpercented = yield* replaceEach(layer, PERCENT_RUN, decodePercents, pace);
    const unescaped = yield* replaceEach(unpercented, ESCAPE, decodeEscape, pace);
    const decoded = yield* decodeRuns(unescaped, pace);
    if (unescaped !== layer) readings.push(unescaped);
    if (decoded !== "") readings.push(decoded);
    // What was escaped twice is still escaped.
    layer = unescaped === layer ? decoded : `${unescaped}\n${decoded}`;
    if (pace.isDueAfter(unescaped.length + COST_OF_A_MATCH)) yield;
  }
  return [...new Set(readings)];
}

function* replaceEach(
  text: string,
  pattern: RegExp,
  decode: (match: string[]) => string,
  pace: Pace,
): Steps<string> {
  let replaced = "";
  let position = 0;
  for (let match = matchAt(pattern, text, 0); match; match = matchAt(pattern, text, position)) {
    replaced += text.slice(position, match.index) + decode(match);
    position = endOf(match);
    if (pace.isDueAfter(COST_OF_A_MATCH)) yield;
  }
  return replaced + text.slice(position);
}

function decodePercents([run = ""]: string[]): string {
  return Buffer.from(run.replaceAll("%", ""), "hex").toString();
}

function decodeEscape([, unicode, byte, hex, decimal]: string[]): string {
  const digits = unicode ?? byte ?? hex;
  if (digits === undefined && decimal === undefined) return "\n";
  return String.fromCharCode(digits === undefined ? Number(decimal) : Number.parseInt(digits, 16));
}

function* decodeRuns(text: string, pace: Pace): Steps<string> {
  const decoded: string[] = [];
  for (const pattern of [WRAPPED_BASE64, BASE64_RUN]) {
    for (let run = matchAt(pattern, text, 0); run; run = matchAt(pattern, text, endOf(run))) {
      const starts = pattern === BASE64_RUN ? likelyStarts(run[0]) : [0];
      yield* decodeRun(run[0], starts, decoded, pace);
    }
  }
  return decoded.join("\n");
}

/** A run may begin with a URL's path or a name. */
function likelyStarts(run: string): number[] {
  const starts = [0];
  for (const { index } of run.matchAll(/[/_-]/g)) {
    if (starts.push(index + 1) > MOST_MISALIGNED_STARTS) break;
  }
  return starts;
}

/** What comes before the first start that gives text may be several values in a row. */
function* decodeRun(run: string, starts: number[], decoded: string[], pace: Pace): Steps {
  let rest: string | undefined;
  let before = starts.length > 1 ? run : "";
  for (const start of starts) {
    rest = decodePiece(run.slice(start));
    if (pace.isDueAfter(run.length + COST_OF_A_MATCH)) yield;
    if (rest === undefined) continue;
    before = run.slice(0, start);
    break;
  }
  for (const piece of before.split(/[/_-]/)) {
    const text = decodePiece(piece);
    if (text !== undefined) decoded.push(text);
    if (pace.isDueAfter(piece.length + COST_OF_A_MATCH)) yield;
  }
  if (rest !== undefined) decoded.push(rest);
}

function decodePiece(piece: string): string | undefined {
  if (piece.length < 7) return undefined;
  const bytes = Buffer.from(piece, HEX.test(piece) ? "hex" : "base64");
  // PowerShell encodes text as UTF-16.
  const text = bytes.toString(bytes[1] === 0 && bytes[3] === 0 ? "utf16le" : "utf8");
  // Random bytes give more than half; a stray few must not hide the rest.
  let strays = 0;
  for (let index = 0; index < text.length && strays * 8 < text.length; index++)
    if (isStray(text.charCodeAt(index))) strays++;
  return strays * 8 < text.length ? text : undefined;
}

/** A control character other than a tab or a line break, or a byte that was not UTF-8. */
function isStray(code: number): boolean {
  if (code < 0x20) return code !== 0x09 && code !== 0x0a && code !== 0x0d;
  return (code >= 0x7f && code <= 0x9f) || code === 0xfffd;
}
