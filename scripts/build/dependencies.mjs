import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, step } from "../run.mjs";

/** @typedef {{ version?: string, dev?: boolean, optional?: boolean, devOptional?: boolean }} LockedPackage */

/**
 * Installs the locked packages unless they are there. A finished build needs no development ones.
 * @param {{ development: boolean }} needs
 */
export function ensureDependencies({ development }) {
  const installed = packagesIn("node_modules/.package-lock.json");
  const missing = Object.entries(packagesIn("package-lock.json")).some(([path, locked]) => {
    const needed = path !== "" && !locked.optional && (development || !(locked.dev || locked.devOptional));
    return needed && installed[path]?.version !== locked.version;
  });
  if (!missing) return;

  step("Installing dependencies");
  // npm passes its own flags on to us, such as those of `npm install --global` or `npm pack --dry-run`.
  const here = ["--global=false", "--location=project", `--prefix=${root}`, "--dry-run=false"];
  run("npm", ["install", "--no-save", "--ignore-scripts", "--include=dev", "--include=optional", ...here]);
}

/**
 * @param {string} lockfile
 * @returns {Record<string, LockedPackage>}
 */
function packagesIn(lockfile) {
  const path = join(root, lockfile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}
