import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

export function readSaved<Value>(path: string, initial: Value): Value {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : initial;
}

/** Synchronous, so that two saves never cross. A killed process leaves the old value or the new. */
export function save(path: string, value: unknown): void {
  writeFileSync(`${path}.new`, JSON.stringify(value));
  renameSync(`${path}.new`, path);
}
