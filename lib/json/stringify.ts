import { hasToJson, writeJson } from "./writer";

/** Writes as `JSON.stringify` does, except that exact numbers and bigints are written as numbers. */
export function stringifyJson(value: unknown, indent = 0): string {
  if (suitsNative(value)) return JSON.stringify(value, undefined, indent) ?? "null";
  return writeJson(value, { indent: " ".repeat(indent), keysOf: Object.keys, spell: String });
}

function suitsNative(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  if (Array.isArray(value)) return value.every(suitsNative);
  // An exact number has a `toJSON`, and any other object's might return one.
  if (hasToJson(value)) return value instanceof Date;
  for (const key in value) {
    if (!suitsNative((value as Record<string, unknown>)[key])) return false;
  }
  return true;
}
