import { isJsonError, parseJson } from "@/lib/json/parse";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, objectOr } from "@/lib/json/value";
import type { Excerpt } from "@/lib/records/entry";
import { isRows, type ShownTable, tableOf, textOf } from "@/lib/trial/shown-outcome";

/** A part of a payload as people read it. All of it is text, so every digit reaches the browser. */
export type ShownPart = { name?: string } & ({ text: string } | { table: ShownTable; isCut: boolean });

export interface ShownPayload {
  parts: ShownPart[];
  json: string;
}

export function showArguments(excerpt: Excerpt): ShownPayload {
  const args = parseStored<Json>(excerpt.text);
  const parts = Object.entries(isJsonObject(args) ? args : {}).map(([name, value]) => ({
    name,
    text: typeof value === "string" ? value : stringifyJson(value, 2),
  }));
  return { parts, json: stringifyJson(args, 2) };
}

export function showResult(excerpt: Excerpt): ShownPayload {
  const result = parseStored<Json>(excerpt.text);
  const blocks = isJsonObject(result) && Array.isArray(result.content) ? result.content : [];
  const { structuredContent } = objectOr(result);
  const withoutBlocks = structuredContent ? stringifyJson(structuredContent) : excerpt.text;
  const texts = blocks.length > 0 ? blocks.map(textOf) : [withoutBlocks];
  return { parts: texts.flatMap(showText), json: stringifyJson(result, 2) };
}

/** Sources often answer with JSON inside text. */
function showText(text: string): ShownPart[] {
  const whole = tryParse(text);
  const data = whole ?? rowsBeforeCut(text);
  const table = tableOf(data);
  if (!table) return [{ text: whole === undefined ? text : stringifyJson(whole, 2) }];

  const beside = isJsonObject(data) ? Object.entries(data).filter(([, value]) => !isRows(value)) : [];
  const rest = beside.length > 0 ? [{ text: stringifyJson(Object.fromEntries(beside), 2) }] : [];
  return [{ table, isCut: whole === undefined }, ...rest];
}

function rowsBeforeCut(text: string): Json | undefined {
  if (!text.endsWith("…")) return undefined;
  const wholeRows = text.slice(0, text.lastIndexOf("},") + 1);
  return tryParse(`${wholeRows}]`) ?? tryParse(`${wholeRows}]}`);
}

function tryParse(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch (error) {
    if (!isJsonError(error)) throw error;
    return undefined;
  }
}
