import { parseJson } from "@/lib/json/parse";
import { isJsonObject, type Json } from "@/lib/json/value";
import { mapMembers, mapSubschemas, NUMERIC_KEYWORD } from "./subschemas";

const LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$/;
const BOOLEAN_KEYWORD = /^(uniqueItems|nullable|deprecated|readOnly|writeOnly)$/;
const VALUE_KEYWORD = /^(enum|const|default|examples)$/;

/** A configuration file gives every scalar as text. This restores those that the schema means otherwise. */
export function withTypedScalars(schema: Json): Json {
  if (!isJsonObject(schema)) return typed(schema);

  const describesText = [schema.type ?? "string"].flat().includes("string");
  return mapMembers(mapSubschemas(schema, withTypedScalars), (value, keyword) => {
    const isValue = VALUE_KEYWORD.test(keyword) && !describesText;
    return isValue || NUMERIC_KEYWORD.test(keyword) || BOOLEAN_KEYWORD.test(keyword) ? typed(value) : value;
  });
}

/** Text that spells a number, a boolean or null becomes one. */
export function typed(value: Json): Json {
  if (Array.isArray(value)) return value.map(typed);
  return typeof value === "string" && LITERAL.test(value) ? parseJson(value) : value;
}
