import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";

export interface Found {
  path: string;
  entry: Dirent;
}

const CLUTTER = new Set([".git", "node_modules"]);

export const unlessClutter = (entry: Dirent) => !CLUTTER.has(entry.name);

/** A folder's entries by name, depth first. Links are reported and never followed. */
export async function* walk(
  folder: string,
  shouldEnter: (entry: Dirent) => boolean,
  signal: AbortSignal,
): AsyncGenerator<Found> {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    signal.throwIfAborted();
    const path = join(folder, entry.name);
    yield { path, entry };
    if (!entry.isDirectory() || !shouldEnter(entry)) continue;
    try {
      yield* walk(path, shouldEnter, signal);
    } catch {
      // A subfolder that cannot be read, or has just gone, does not spoil the rest.
      signal.throwIfAborted();
    }
  }
}
