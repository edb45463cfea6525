import { compareDecimals, toDecimal } from "./decimal";

const BACKSLASH = 0x5c;

/** The index of the quote that ends the string opened at `start`, or -1. Escapes are not checked. */
export function findClosingQuote(text: string, start: number): number {
  let quote = text.indexOf('"', start + 1);
  while (quote !== -1 && isEscaped(text, quote)) quote = text.indexOf('"', quote + 1);
  return quote;
}

function isEscaped(text: string, index: number): boolean {
  let runStart = index;
  while (text.charCodeAt(runStart - 1) === BACKSLASH) runStart--;
  return (index - runStart) % 2 === 1;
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
