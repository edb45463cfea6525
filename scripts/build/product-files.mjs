import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const TEST_OR_GENERATED = /\.test\.tsx?$|^lib\/db\/generated$/;

/**
 * The files at or below these paths, without tests and generated code.
 * @param {string} root
 * @param {string[]} paths Relative to `root`, as the results are.
 * @returns {string[]}
 */
export function productFiles(root, paths) {
  return paths.flatMap((path) => {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (!stats || TEST_OR_GENERATED.test(path)) return [];
    if (!stats.isDirectory()) return [path];
    const children = readdirSync(join(root, path)).map((name) => `${path}/${name}`);
    return productFiles(root, children.sort());
  });
}
