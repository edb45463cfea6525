import { compareDecimals, toDecimal } from "./decimal";

const BACKSLASH = 0x5c;

/** A run of text that ends in an escape. The count is bounded to keep the engine's stack small. */
const ESCAPES = /(?:[^"\\]*\\.){1,256}/sy;

/** The index of the quote that ends the string opened at `start`, or -1. Escapes are not checked. */
export function findClosingQuote(text: string, start: number): number {
  const quote = text.indexOf('"', start + 1);
  if (text.charCodeAt(quote - 1) !== BACKSLASH) return quote;

  let position = start + 1;
  ESCAPES.lastIndex = position;
  while (ESCAPES.test(text)) position = ESCAPES.lastIndex;
  return text.indexOf('"', position);
}

/** Whether the number keeps its value when read as a double and written again, an integer its digits too. */
export function survivesAsDouble(literal: string): boolean {
  const double = Number(literal);
  if (!Number.isFinite(double)) return false;
  if (String(double) === literal) return true;
  // An integer respelled as 1e+21 would be a float to most readers.
  if (!/[.eE]/.test(literal)) return double === 0;
  return compareDecimals(toDecimal(double), toDecimal(literal)) === 0;
}
