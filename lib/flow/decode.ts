const MOST_LAYERS = 3;
const MOST_MISALIGNED_STARTS = 8;

const PERCENT_RUN = /(?:%[0-9a-f]{2})+/gi;
const ESCAPE = /\\u([0-9a-f]{4})|\\x([0-9a-f]{2})|&#x([0-9a-f]{1,4});|&#(\d{1,5});|\\[nrt]/gi;
const BASE64_RUN = /[\w+/-]{7,}={0,2}/g;
const WRAPPED_BASE64 = /(?<![\w+/-])(?:[\w+/-]{16,}\r?\n)+[\w+/-]*={0,2}/g;
const HEX = /^(?:[0-9a-f]{2})+$/i;
const NOT_TEXT = /[^\P{Cc}\t\n\r]|\ufffd/gu;

/** The text, and what it says once URL-encoding, escapes, base64 and hex are undone, a layer at a time. */
export function readingsOf(text: string): string[] {
  const readings = [text];
  let layer = text;
  for (let depth = 0; depth < MOST_LAYERS && layer !== ""; depth++) {
    const unescaped = unescapeText(layer);
    const decoded = decodeRuns(unescaped);
    if (unescaped !== layer) readings.push(unescaped);
    if (decoded !== "") readings.push(decoded);
    // What was escaped twice is still escaped.
    layer = unescaped === layer ? decoded : `${unescaped}\n${decoded}`;
  }
  return [...new Set(readings)];
}

function unescapeText(text: string): string {
  return text
    .replace(PERCENT_RUN, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString())
    .replace(ESCAPE, (_escape, unicode, byte, hex, decimal) => {
      const digits = unicode ?? byte ?? hex;
      if (digits === undefined && decimal === undefined) return "\n";
      return String.fromCharCode(digits === undefined ? Number(decimal) : Number.parseInt(digits, 16));
    });
}

function decodeRuns(text: string): string {
  const wrapped = (text.match(WRAPPED_BASE64) ?? []).flatMap((lines) => decodePiece(lines) ?? []);
  return [...wrapped, ...(text.match(BASE64_RUN) ?? []).flatMap(decodeRun)].join("\n");
}

/** A run may begin with a URL's path or a name, and may be several values in a row. */
function decodeRun(run: string): string[] {
  const starts = [0];
  for (const { index } of run.matchAll(/[/_-]/g)) {
    if (starts.push(index + 1) > MOST_MISALIGNED_STARTS) break;
  }
  for (const start of starts) {
    const decoded = decodePiece(run.slice(start));
    if (decoded !== undefined) return [...decodePieces(run.slice(0, start)), decoded];
  }
  return starts.length > 1 ? decodePieces(run) : [];
}

function decodePieces(run: string): string[] {
  return run.split(/[/_-]/).flatMap((piece) => decodePiece(piece) ?? []);
}

function decodePiece(piece: string): string | undefined {
  if (piece.length < 7) return undefined;
  const text = Buffer.from(piece, HEX.test(piece) ? "hex" : "base64").toString();
  // Random bytes give more than half; a stray few must not hide the rest.
  return (text.match(NOT_TEXT)?.length ?? 0) * 8 < text.length ? text : undefined;
}
