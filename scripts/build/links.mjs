import { readdirSync } from "node:fs";
import { join } from "node:path";

/** The parts of Next's output that are never packed. */
const NOT_SHIPPED = ["cache", "dev"];

/**
 * The symbolic links in the shipped part of a build.
 * @param {string} folder
 * @returns {string[]}
 */
export function findLinks(folder, skipped = NOT_SHIPPED) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return [path];
    return entry.isDirectory() && !skipped.includes(entry.name) ? findLinks(path, []) : [];
  });
}
