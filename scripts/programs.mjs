import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt } from "./run.mjs";

/** @param {string} name */
export function placesOnPath(name) {
  return (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
}

/**
 * Does nothing unless this is root on a system with apt.
 * @param {string[]} packages
 */
export function installWithApt(...packages) {
  if (process.getuid?.() !== 0 || !placesOnPath("apt-get").some((path) => existsSync(path))) return;
  attempt("apt-get", ["update", "-qq"]);
  attempt("apt-get", ["install", "-y", "-qq", ...packages], { DEBIAN_FRONTEND: "noninteractive" });
}
