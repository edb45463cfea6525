import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { findClosingQuote } from "@/lib/json/tokens";
import type { Json } from "@/lib/json/value";
import { Pace, type Steps } from "./steps";
import { isContainer } from "./values";

const LITERAL = /[\w.+-]+/y;
const MISMATCH = -1;

/** The usual case, which native code decides several times sooner. */
export function isCompactJsonOf(text: string, value: Json): boolean {
  return text.startsWith('{"') && stringifyJson(value) === text;
}

/** Whether a text is the JSON of a value, however it is spaced and escaped. */
export function* spellsValue(text: string, value: Json): Steps<boolean> {
  if (!isContainer(value)) return false;
  const pace = new Pace();

  function skipSpace(start: number): number {
    let index = start;
    while (text.charCodeAt(index) <= 0x20) index++;
    return index;
  }

  function after(token: string, start: number): number {
    if (start === MISMATCH) return MISMATCH;
    const index = skipSpace(start);
    return text[index] === token ? index + 1 : MISMATCH;
  }

  function afterScalar(scalar: Json, start: number): number {
    if (start === MISMATCH) return MISMATCH;
    const index = skipSpace(start);
    if (typeof scalar !== "string") {
      LITERAL.lastIndex = index;
      const literal = LITERAL.exec(text)?.[0] ?? "";
      const isSame = literal === String(scalar) || (literal !== "" && Number(literal) === scalar);
      return isSame ? index + literal.length : MISMATCH;
    }
    const end = text[index] === '"' ? findClosingQuote(text, index) : -1;
    if (end === -1) return MISMATCH;
    const isSame =
      end - index - 1 === scalar.length
        ? text.startsWith(scalar, index + 1) && !scalar.includes("\\")
        : tryParseJson(text.slice(index, end + 1)) === scalar;
    return isSame ? end + 1 : MISMATCH;
  }

  function* afterValue(node: Json, start: number): Steps<number> {
    if (!isContainer(node)) return afterScalar(node, start);
    const keys = Array.isArray(node) ? undefined : Object.keys(node);
    const members = Array.isArray(node) ? node : Object.values(node);
    let position = after(keys ? "{" : "[", start);
    for (let index = 0; index < members.length && position !== MISMATCH; index++) {
      const member = members[index] as Json;
      if (index > 0) position = after(",", position);
      if (keys) position = after(":", afterScalar(keys[index] as string, position));
      position = isContainer(member) ? yield* afterValue(member, position) : afterScalar(member, position);
      if (pace.isDueAfter(8)) yield;
    }
    return after(keys ? "}" : "]", position);
  }

  const end = yield* afterValue(value, 0);
  return end !== MISMATCH && skipSpace(end) === text.length;
}
