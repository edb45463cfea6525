import { basename } from "node:path";
import type { JsonObject } from "@/lib/json/value";
import type { Passage } from "@/lib/masking/passages";
import type { Delivery } from "../connector";
import { dataAnswer } from "../tools";
import type { Operation } from "./operation";
import { passageOf } from "./passage";
import { withFile } from "./read";
import { statIfAny } from "./root";
import { unlessClutter, walk } from "./walk";

const MAX_MATCHES = 200;
/** Characters shown on each side of a match in a long line. */
const SURROUNDINGS = 150;

interface MatchingLine {
  line: number;
  start: number;
  end: number;
}

/** `skipped` counts the files that were too large or could not be read, so that "no match" can be trusted. */
export async function search(
  { root, resultBytes, signal }: Operation,
  { query, path = "." }: { query: string; path?: string },
): Promise<Delivery> {
  // macOS stores accents and Hangul decomposed, and people type them composed.
  const pattern = new RegExp(query.normalize().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu");
  const matches: JsonObject[] = [];
  const passages: Passage[] = [];
  let skipped = 0;

  const start = await root.follow(path);
  const stats = await statIfAny(start);
  const found = stats?.isFile() ? [{ path: start, entry: stats }] : walk(start, unlessClutter, signal);

  for await (const { path: realPath, entry } of found) {
    const name = root.nameOf(realPath);
    if (basename(name).normalize().search(pattern) >= 0) matches.push({ path: name });
    if (entry.isFile()) {
      const bytes = await readUpTo(realPath, resultBytes);
      if (!bytes) skipped++;
      const text = bytes && !bytes.includes(0) ? bytes.toString().normalize() : "";
      const lines = matchingLines(text, pattern);
      for (const { line, start, end } of lines)
        matches.push({ path: name, line, text: text.slice(start, end) });
      const shown = lines.slice(0, Math.max(0, lines.length + MAX_MATCHES - matches.length));
      if (shown.length > 0) passages.push(passageOf(text, shown));
    }
    if (matches.length > MAX_MATCHES) break;
  }
  const data = { matches: matches.slice(0, MAX_MATCHES), truncated: matches.length > MAX_MATCHES, skipped };
  const resultWith = (texts: string[]) =>
    dataAnswer({ ...data, matches: withTexts(data.matches, texts) }).result;
  return { ...dataAnswer(data), quotes: { passages, resultWith } };
}

function withTexts(matches: JsonObject[], texts: string[]): JsonObject[] {
  let next = 0;
  return matches.map((match) => ("text" in match ? { ...match, text: texts[next++] ?? "" } : match));
}

function readUpTo(realPath: string, maxBytes: number): Promise<Buffer | undefined> {
  return withFile(realPath, async (file, size) => (size <= maxBytes ? file.readFile() : undefined)).catch(
    () => undefined,
  );
}

function matchingLines(text: string, pattern: RegExp): MatchingLine[] {
  if (text.search(pattern) < 0) return [];

  const lines: MatchingLine[] = [];
  let nextStart = 0;
  for (const [index, whole] of text.split("\n").entries()) {
    const lineStart = nextStart;
    nextStart += whole.length + 1;
    const line = whole.endsWith("\r") ? whole.slice(0, -1) : whole;
    const at = line.search(pattern);
    if (at < 0) continue;
    const start = lineStart + Math.max(0, at - SURROUNDINGS);
    const end = lineStart + Math.min(line.length, at + pattern.source.length + SURROUNDINGS);
    if (lines.push({ line: index + 1, start, end }) > MAX_MATCHES) break;
  }
  return lines;
}
