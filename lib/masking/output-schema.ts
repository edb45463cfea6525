import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject, mapMembers } from "@/lib/json/value";
import { mapSchemas } from "@/lib/schemas/map-schemas";
import { meaningOf } from "./detect/fields";

/** Any string may hold something to mask, and two values may get one mask. */
const BROKEN_BY_MASKS = ["format", "pattern", "minLength", "maxLength", "uniqueItems"];
/** Loosening what they test would tighten the schema. */
const CONDITIONS = ["not", "if", "then", "else", "maxContains"];
const BOUNDS = ["enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const POINTS_INTO_CHANGED = /"\$ref":"[^"]*\/(?:oneOf|not|if|then|else)[/"]/;

/** A tool's definition, with an output schema that its masked results fit. Clients refuse a result that does not. */
export function withRoomForMasks(tool: JsonObject): JsonObject {
  return isJsonObject(tool.outputSchema) ? { ...tool, outputSchema: loosenSchema(tool.outputSchema) } : tool;
}

/** Keeps types, properties and what is required. The strings that were allowed stay, as examples. */
export function loosenSchema(schema: JsonObject): JsonObject {
  if (POINTS_INTO_CHANGED.test(stringifyJson(schema))) return schema.type ? { type: schema.type } : {};
  return mapSchemas(schema, loosen) as JsonObject;
}

function loosen(schema: JsonObject): JsonObject {
  const loose = without(schema, [...BROKEN_BY_MASKS, ...CONDITIONS]);
  const allowed = Array.isArray(schema.enum) ? schema.enum : [schema.const ?? null];
  if (allowed.some((value) => typeof value === "string")) {
    delete loose.enum;
    delete loose.const;
    loose.examples ??= allowed;
  }
  // Branches that were told apart by their strings now overlap.
  if (Array.isArray(schema.oneOf)) {
    delete loose.oneOf;
    loose.anyOf ??= schema.oneOf;
  }
  // A masked key no longer matches its pattern.
  if (schema.patternProperties) delete loose.additionalProperties;
  if (isJsonObject(schema.properties))
    loose.properties = mapMembers(schema.properties, withoutBoundsIfSensitive);
  return loose;
}

function withoutBoundsIfSensitive(property: Json, name: string): Json {
  if (!isJsonObject(property) || !meaningOf(name).type) return property;
  const examples = property.examples ?? property.enum;
  return { ...without(property, BOUNDS), ...(examples ? { examples } : {}) };
}

function without(schema: JsonObject, keywords: string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keywords.includes(keyword)));
}
