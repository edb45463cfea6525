import { countOf } from "@/components/catalog/labels";
import { isSameJson } from "@/lib/json/canonical";
import { stringifyJson } from "@/lib/json/stringify";
import { isExactNumber, isJsonObject, type Json, type JsonObject, memberOf } from "@/lib/json/value";

/** Indenting can make deeply nested JSON a hundred times as long. */
const MOST_INDENTED = 200_000;
const MOST_IN_SUMMARY = 6;
const LONGEST_IN_SUMMARY = 60;
const LONGEST_HINT = 100;

/** Up to 40 lines, of which each is at most 200 characters. It never splits a surrogate pair. */
const PART = /(?:[^\n]{1,200}\n?|\n){1,40}/gu;

/** Cuts text into parts that each fit a page. Joined, they are the text. */
export function splitIntoParts(text: string): string[] {
  return text.match(PART) ?? [""];
}

export function readableJson(value: Json): string {
  const compact = stringifyJson(value);
  return compact.length > MOST_INDENTED ? compact : stringifyJson(value, 2);
}

export function describeType(value: Json): string {
  if (typeof value === "string" && value.length > LONGEST_IN_SUMMARY)
    return `string, ${countOf(value.length, "character")}`;
  if (Array.isArray(value)) return `array, ${countOf(value.length, "item")}`;
  if (isJsonObject(value)) return `object, ${countOf(Object.keys(value).length, "key")}`;
  if (isExactNumber(value)) return "number";
  return value === null ? "null" : typeof value;
}

/** One line by which to tell a request from its neighbours. Every cut is marked. */
export function summarize(args: JsonObject): string {
  const entries = Object.entries(args);
  const shown = entries
    .slice(0, MOST_IN_SUMMARY)
    .map(([name, value]) => `${shorten(name)}: ${shorten(stringifyJson(value))}`);
  return [...shown, ...(entries.length > shown.length ? ["…"] : [])].join(", ");
}

/** The names of the arguments that are not the same in all of the calls. */
export function differingNames(calls: JsonObject[]): string[] {
  const [first = {}] = calls;
  return [...new Set(calls.flatMap((args) => Object.keys(args)))].filter((name) =>
    calls.some((args) => !isSameJson(memberOf(args, name), memberOf(first, name))),
  );
}

/** A description from a schema, on one line. A cut is marked. */
export function shortenHint(description: string): string {
  const characters = [...description.replace(/[ \n]+/g, " ")];
  return characters.slice(0, LONGEST_HINT).join("") + (characters.length > LONGEST_HINT ? "…" : "");
}

/** Keeps both ends, since paths and addresses often differ only in the last. */
export function shorten(text: string): string {
  const characters = [...text];
  if (characters.length <= LONGEST_IN_SUMMARY) return text;
  const half = LONGEST_IN_SUMMARY / 2;
  return `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
}
