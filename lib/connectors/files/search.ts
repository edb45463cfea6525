import { basename } from "node:path";
import type { JsonObject } from "@/lib/json/value";
import type { Delivery } from "../connector";
import { dataAnswer } from "../tools";
import type { Operation } from "./operation";
import { withFile } from "./read";
import { statIfAny } from "./root";
import { unlessClutter, walk } from "./walk";

const MAX_MATCHES = 200;
/** Characters shown on each side of a match in a long line. */
const SURROUNDINGS = 150;

/** `skipped` counts the files that were too large or could not be read, so that "no match" can be trusted. */
export async function search(
  { root, resultBytes, signal }: Operation,
  { query, path = "." }: { query: string; path?: string },
): Promise<Delivery> {
  // macOS stores accents and Hangul decomposed, and people type them composed.
  const pattern = new RegExp(query.normalize().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu");
  const matches: JsonObject[] = [];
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
      else if (!bytes.includes(0))
        matches.push(...matchingLines(name, bytes.toString().normalize(), pattern));
    }
    if (matches.length > MAX_MATCHES) break;
  }
  return dataAnswer({
    matches: matches.slice(0, MAX_MATCHES),
    truncated: matches.length > MAX_MATCHES,
    skipped,
  });
}

function readUpTo(realPath: string, maxBytes: number): Promise<Buffer | undefined> {
  return withFile(realPath, async (file, size) => (size <= maxBytes ? file.readFile() : undefined)).catch(
    () => undefined,
  );
}

function matchingLines(path: string, text: string, pattern: RegExp): JsonObject[] {
  if (text.search(pattern) < 0) return [];

  const matches: JsonObject[] = [];
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const at = line.search(pattern);
    if (at < 0) continue;
    const excerpt = line.slice(Math.max(0, at - SURROUNDINGS), at + pattern.source.length + SURROUNDINGS);
    if (matches.push({ path, line: index + 1, text: excerpt }) > MAX_MATCHES) break;
  }
  return matches;
}
