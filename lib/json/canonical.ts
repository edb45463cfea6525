import { hash } from "node:crypto";
import { spellDecimal, toDecimal } from "./decimal";
import type { Json } from "./value";
import { type Style, writeJson } from "./writer";

const CANONICAL: Style = {
  indent: "",
  keysOf: (object) => Object.keys(object).sort(),
  spell: (number) => spellDecimal(toDecimal(String(number))),
};

/**
 * One text for each value: RFC 8785, with exact numbers keeping every significant digit.
 * Digests of this text are stored, so it must never change.
 */
export function canonicalJson(value: unknown): string {
  return writeJson(value, CANONICAL);
}

/** The SHA-256 of the canonical text, in hex. */
export function digestJson(value: unknown): string {
  return hash("sha256", canonicalJson(value), "hex");
}

/** Whether both are there and equal, key order and the spelling of numbers aside. */
export function isSameJson(a: Json | undefined, b: Json | undefined): boolean {
  return a !== undefined && b !== undefined && canonicalJson(a) === canonicalJson(b);
}
