import { isExactNumber, isJsonObject, type Json, type JsonObject, mapMembers } from "@/lib/json/value";

/** Their values are data, in which a key that looks like a keyword is none. */
const DATA_KEYWORDS = new Set(["const", "enum", "default", "examples"]);

/** Their values are schemas under names, which may look like keywords too. */
const NAMING_KEYWORDS = new Set([
  "properties",
  "patternProperties",
  "$defs",
  "definitions",
  "dependentSchemas",
  "dependencies",
]);

/** Unknown keywords are entered too, since a `$ref` may point into one. */
export function mapSchemas(node: Json, change: (schema: JsonObject) => JsonObject): Json {
  if (typeof node !== "object" || node === null || isExactNumber(node)) return node;
  if (Array.isArray(node)) return node.map((item) => mapSchemas(item, change));
  return mapMembers(change(node), (value, keyword) => {
    if (DATA_KEYWORDS.has(keyword)) return value;
    return NAMING_KEYWORDS.has(keyword) && isJsonObject(value)
      ? mapMembers(value, (schema) => mapSchemas(schema, change))
      : mapSchemas(value, change);
  });
}
