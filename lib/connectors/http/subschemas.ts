import { isJsonObject, type Json, type JsonObject, mapMembers } from "@/lib/json/value";

const HOLDS_SCHEMAS = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
  ...["items", "prefixItems", "additionalItems", "contains", "unevaluatedItems"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
]);
const HOLDS_NAMED_SCHEMAS = new Set([
  "properties",
  "patternProperties",
  "dependentSchemas",
  "$defs",
  "definitions",
]);

export const NUMERIC_KEYWORD =
  /^((min|max)(imum|Length|Items|Properties|Contains)|exclusiveM(in|ax)imum|multipleOf)$/;

export function holdsSchemas(keyword: string): boolean {
  return HOLDS_SCHEMAS.has(keyword) || HOLDS_NAMED_SCHEMAS.has(keyword);
}

/** A copy of the schema, in which each schema directly inside it has been changed. */
export function mapSubschemas(
  schema: JsonObject,
  change: (subschema: Json, keyword: string) => Json,
): JsonObject {
  return mapMembers(schema, (value, keyword) => {
    const changeOne = (subschema: Json) => change(subschema, keyword);
    if (HOLDS_SCHEMAS.has(keyword)) return Array.isArray(value) ? value.map(changeOne) : changeOne(value);
    return HOLDS_NAMED_SCHEMAS.has(keyword) && isJsonObject(value) ? mapMembers(value, changeOne) : value;
  });
}

export const asObject = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
export const asList = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const asText = (value: Json | undefined): string => (typeof value === "string" ? value : "");
