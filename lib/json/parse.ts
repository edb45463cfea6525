import { isJsonError, JsonError } from "./error";
import { readJson } from "./reader";
import { findClosingQuote, survivesAsDouble } from "./tokens";
import type { Json } from "./value";

export { isJsonError };

const DEFAULT_MAX_DEPTH = 64;

/** No setting goes past this, so that code which recurses over a parsed value cannot overflow the stack. */
const DEPTH_CEILING = 1000;

/** A double holds any number of this many digits, provided it has no exponent. */
const SAFE_DIGITS = 15;

const QUOTE = 0x22;
const PLUS = 0x2b;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const UPPER_E = 0x45;
const LOWER_E = 0x65;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/**
 * Parses as `JSON.parse` does, in linear time, except that a number which a double would change becomes an
 * `ExactNumber`. `maxDepth` counts nested arrays and objects, and `uniqueKeys` refuses a key that an object
 * repeats. Throws a `JsonError`.
 */
export function parseJson(
  text: string,
  { maxDepth = DEFAULT_MAX_DEPTH, uniqueKeys = false }: { maxDepth?: number; uniqueKeys?: boolean } = {},
): Json {
  if (scan(text, Math.min(maxDepth, DEPTH_CEILING)).hasExactNumber || uniqueKeys)
    return readJson(text, uniqueKeys);
  try {
    return JSON.parse(text);
  } catch {
    // The native error quotes the input and often lacks a position. Our reader throws a better one.
    return readJson(text);
  }
}

/** Undefined if the text is not JSON, or is nested too deeply. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch (error) {
    if (isJsonError(error)) return undefined;
    throw error;
  }
}

/** Enforces the depth limit before anything is allocated, and looks at each number outside strings. */
function scan(text: string, maxDepth: number): { hasExactNumber: boolean } {
  let hasExactNumber = false;
  let depth = 0;

  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) {
      index = findClosingQuote(text, index);
      if (index === -1) break;
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      if (++depth > maxDepth) throw new JsonError("depth", `JSON is nested deeper than ${maxDepth} levels`);
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      depth--;
    } else if (code >= ZERO && code <= NINE && !hasExactNumber) {
      const mantissaEnd = skipMantissa(text, index);
      const end = skipExponent(text, mantissaEnd);
      if (end > mantissaEnd || end - index > SAFE_DIGITS) {
        hasExactNumber = !survivesAsDouble(text.slice(index, end));
      }
      index = end - 1;
    }
  }
  return { hasExactNumber };
}

function skipMantissa(text: string, start: number): number {
  const end = skipDigits(text, start);
  return text.charCodeAt(end) === DOT ? skipDigits(text, end + 1) : end;
}

function skipExponent(text: string, start: number): number {
  const marker = text.charCodeAt(start);
  if (marker !== LOWER_E && marker !== UPPER_E) return start;
  const sign = text.charCodeAt(start + 1);
  return skipDigits(text, sign === PLUS || sign === MINUS ? start + 2 : start + 1);
}

function skipDigits(text: string, start: number): number {
  let end = start;
  for (let code = text.charCodeAt(end); code >= ZERO && code <= NINE; code = text.charCodeAt(end)) end++;
  return end;
}
