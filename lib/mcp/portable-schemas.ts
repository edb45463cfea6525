import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { mapSchemas } from "@/lib/schemas/map-schemas";
import type { Era } from "./client";

/** To the clients' validator these are errors or its own extensions, or change what a `$ref` means. */
const TROUBLESOME = [
  "id",
  "$id",
  "$async",
  "$dynamicRef",
  "$recursiveRef",
  "$recursiveAnchor",
  "formatMinimum",
  "formatMaximum",
  "formatExclusiveMinimum",
  "formatExclusiveMaximum",
];

/** Legacy clients read every schema as draft 7, and would refuse valid results where these appear. */
const AFTER_DRAFT_7 = ["prefixItems", "minContains", "$anchor", "$dynamicAnchor"];

/**
 * A tool's definition in a form that the era's clients accept. They refuse a whole list over one definition, so an
 * output schema that they cannot compile is left out: the results are the same, and only go unchecked by the client.
 */
export function portableTool(definition: JsonObject, era: Era): JsonObject {
  const { inputSchema, outputSchema } = definition;
  const tool = { ...definition };
  if (era === "legacy" && isJsonObject(inputSchema)) tool.inputSchema = withObjectProperties(inputSchema);
  if (!isJsonObject(outputSchema)) return tool;

  const { $id: _, ...anonymous } = outputSchema;
  // Clients file compiled schemas by `$id`, so two tools that share one would share a schema.
  if (!everySchema(anonymous, (schema) => isCompilable(schema, era))) delete tool.outputSchema;
  else if (era === "modern") tool.outputSchema = anonymous;
  else tool.outputSchema = withObjectProperties(needsWrapping(anonymous) ? wrapped(anonymous) : anonymous);
  return tool;
}

/** Legacy results are objects, so any other is sent as `{ result }`, as the official server does. */
export function needsWrapping(outputSchema: JsonObject): boolean {
  return outputSchema.type !== "object";
}

function wrapped({ $schema, ...schema }: JsonObject): JsonObject {
  const result = mapSchemas(schema, (node) =>
    typeof node.$ref === "string" ? { ...node, $ref: `#/properties/result${node.$ref.slice(1)}` } : node,
  );
  return { ...($schema && { $schema }), type: "object", properties: { result }, required: ["result"] };
}

/** Legacy clients want an object for each top-level property, where JSON Schema also allows `true` and `false`. */
function withObjectProperties(schema: JsonObject): JsonObject {
  const properties = isJsonObject(schema.properties) ? Object.entries(schema.properties) : [];
  if (properties.every(([, property]) => typeof property !== "boolean")) return schema;
  const spelledOut = (property: Json) =>
    property === true ? {} : property === false ? { not: {} } : property;
  return {
    ...schema,
    properties: Object.fromEntries(properties.map(([key, value]) => [key, spelledOut(value)])),
  };
}

/** Whether the validator of the official clients takes this schema's own keywords for what they mean. */
function isCompilable(schema: JsonObject, era: Era): boolean {
  const { $ref, pattern, patternProperties } = schema;
  const patterns = [pattern, ...(isJsonObject(patternProperties) ? Object.keys(patternProperties) : [])];
  const unusable = era === "legacy" ? [...TROUBLESOME, ...AFTER_DRAFT_7] : TROUBLESOME;
  return (
    unusable.every((keyword) => schema[keyword] === undefined) &&
    (typeof $ref !== "string" || $ref === "#" || $ref.startsWith("#/")) &&
    isPlainlyNullable(schema) &&
    !(Array.isArray(schema.enum) && schema.enum.length === 0) &&
    ![schema.exclusiveMinimum, schema.exclusiveMaximum, schema.required].some(
      (value) => typeof value === "boolean",
    ) &&
    patterns.every((source) => typeof source !== "string" || isUnicodePattern(source))
  );
}

/** OpenAPI's keyword is refused without a type, and where it contradicts the type. */
function isPlainlyNullable({ nullable, type }: JsonObject): boolean {
  if (nullable === undefined) return true;
  return type !== undefined && (nullable === true || (nullable === false && ![type].flat().includes("null")));
}

function isUnicodePattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}

function everySchema(root: JsonObject, holds: (schema: JsonObject) => boolean): boolean {
  let holdsForAll = true;
  mapSchemas(root, (schema) => {
    holdsForAll &&= holds(schema);
    return schema;
  });
  return holdsForAll;
}
