import { compareDecimals, toDecimal } from "@/lib/json/decimal";
import { isExactNumber, isJsonObject, type Json, type JsonObject } from "@/lib/json/value";

const words = (text: string) => text.split(/\s+/);

export const HOLDS_ONE = words(`additionalProperties contains else if items not propertyNames then
  unevaluatedItems unevaluatedProperties`);
export const HOLDS_LIST = words("allOf anyOf oneOf prefixItems");
export const HOLDS_NAMED = words("dependentSchemas patternProperties properties");
export const ANNOTATIONS = words("title description default examples deprecated");
export const LOWER_BOUNDS = words("minimum exclusiveMinimum minLength minItems minProperties");
export const UPPER_BOUNDS = words("maximum exclusiveMaximum maxLength maxItems maxProperties");

export const listAt = (schema: JsonObject, keyword: string): Json[] => {
  const value = schema[keyword];
  return Array.isArray(value) ? value : [];
};

export const entriesAt = (schema: JsonObject, keyword: string): [string, Json][] => {
  const value = schema[keyword];
  return isJsonObject(value) ? Object.entries(value) : [];
};

export function propertyOf({ properties }: JsonObject, name: string): Json | undefined {
  return isJsonObject(properties) && Object.hasOwn(properties, name) ? properties[name] : undefined;
}

export function pick(schema: JsonObject, keywords: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => keywords.includes(keyword)));
}

export function omit(schema: JsonObject, keywords: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !keywords.includes(keyword)));
}

/** A schema and all those written inside it. References are not followed. */
export function* schemasIn(schema: Json | undefined): Generator<JsonObject> {
  if (!isJsonObject(schema)) return;
  yield schema;
  for (const [keyword, value] of Object.entries(schema)) {
    if (HOLDS_ONE.includes(keyword)) yield* schemasIn(value);
    else if (HOLDS_LIST.includes(keyword)) for (const part of listAt(schema, keyword)) yield* schemasIn(part);
    else if (HOLDS_NAMED.includes(keyword) || keyword === "$defs") {
      for (const [, part] of entriesAt(schema, keyword)) yield* schemasIn(part);
    }
  }
}

/** Exact. What is not a number compares as equal. */
export function compareNumbers(a: Json | undefined, b: Json | undefined): number {
  const isNumber = (value: unknown) => typeof value === "number" || isExactNumber(value);
  return isNumber(a) && isNumber(b) ? compareDecimals(toDecimal(a), toDecimal(b)) : 0;
}

export function typeOf(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return isExactNumber(value) ? "number" : typeof value;
}

export function valuesOf(schema: JsonObject): Json[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  return Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** The types that a schema without unions is meant for. Undefined if it takes anything. */
export function typesOf(schema: JsonObject): string[] | undefined {
  if (schema.type !== undefined) return [schema.type].flat() as string[];
  const values = valuesOf(schema);
  if (values) return [...new Set(values.map(typeOf))];
  if (schema.properties) return ["object"];
  return schema.items || schema.prefixItems ? ["array"] : undefined;
}

export function takes(schema: JsonObject, type: string): boolean {
  const isNumeric = (name: string) => name === "number" || name === "integer";
  return typesOf(schema)?.some((own) => own === type || (isNumeric(own) && isNumeric(type))) ?? true;
}

export function anyOf(schemas: Json[]): Json {
  return schemas.length > 1 ? { anyOf: schemas } : (schemas[0] ?? false);
}
