import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isExactNumber, isJsonObject, type Json, setMember } from "@/lib/json/value";

// Most clients read JSON numbers as doubles, so a number that a double would change travels as a string.

/** Leaves room, within the usual limit of 64 levels, for the result that holds the value. */
const MAX_JSON_DEPTH = 48;

export function decodeInteger(cell: string | number): Json {
  const number = Number(cell);
  return Number.isSafeInteger(number) ? number : cell;
}

/** NaN and the infinities keep the server's spelling. */
export function decodeFloat(cell: string | number): Json {
  const number = Number(cell);
  return Number.isFinite(number) ? number : String(cell);
}

/** A document that is nested too deeply stays text. */
export function decodeJson(text: string): Json {
  try {
    return quoteExactNumbers(parseJson(text, { maxDepth: MAX_JSON_DEPTH }));
  } catch {
    return text;
  }
}

function quoteExactNumbers(value: Json): Json {
  if (isExactNumber(value)) return value.text;
  if (Array.isArray(value)) return value.map(quoteExactNumbers);
  if (isJsonObject(value)) {
    for (const [key, member] of Object.entries(value)) setMember(value, key, quoteExactNumbers(member));
  }
  return value;
}

export function parameterText(value: Json): string {
  return typeof value === "string" ? value : stringifyJson(value);
}
