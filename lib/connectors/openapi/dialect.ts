import { parseJson } from "@/lib/json/parse";
import type { Json, JsonObject } from "@/lib/json/value";
import { textOf } from "../http/styles";
import { asList, holdsSchemas, NUMERIC_KEYWORD } from "../http/subschemas";

/** Beside those that hold schemas or numbers. Extensions, `xml` and the like tell a model nothing. */
const PLAIN_KEYWORDS = new Set([
  ...["type", "enum", "const", "format", "pattern", "uniqueItems", "required", "dependentRequired"],
  ...["title", "description", "default", "deprecated", "examples", "contentMediaType", "contentEncoding"],
]);

const JSON_TYPES = /^(string|number|integer|boolean|array|object|null|file)$/;

const LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$/;

const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };

/** One schema's own keywords, as JSON Schema 2020-12 writes them. Those inside it are left as they are. */
export function standardKeywords(written: JsonObject): JsonObject {
  const isKept = (keyword: string) =>
    PLAIN_KEYWORDS.has(keyword) ||
    NUMERIC_KEYWORD.test(keyword) ||
    (holdsSchemas(keyword) && !/^(\$defs|definitions)$/.test(keyword));
  const schema = Object.fromEntries(Object.entries(written).filter(([keyword]) => isKept(keyword)));

  for (const [exclusive, inclusive] of Object.entries(BOUNDS)) {
    if (typeof schema[exclusive] !== "boolean") continue;
    const bound = schema[exclusive] ? schema[inclusive] : undefined;
    delete schema[bound === undefined ? exclusive : inclusive];
    if (bound !== undefined) schema[exclusive] = bound;
  }
  mendType(schema);
  if (schema.type === "file") Object.assign(schema, { type: "string", format: "binary" });
  if (schema.format === "byte") schema.contentEncoding = "base64";
  if (!Array.isArray(schema.required)) delete schema.required;
  if (!Array.isArray(schema.examples)) delete schema.examples;
  if (written.example !== undefined) schema.examples ??= [written.example];
  return schema;
}

/** Taken literally, `type: date`, or `type: string` with `enum: [1, 2]`, would refuse every value. */
function mendType(schema: JsonObject): void {
  if (typeof schema.type !== "string") return;
  const type = schema.type.toLowerCase();
  if (JSON_TYPES.test(type)) schema.type = type;
  else delete schema.type;

  if (!Array.isArray(schema.enum)) return;
  if (type === "string") schema.enum = schema.enum.map((value) => (value === null ? null : textOf(value)));
  else if (/^(number|integer|boolean)$/.test(type)) schema.enum = typed(schema.enum);
}

export function isNullable(written: JsonObject): boolean {
  return written.nullable === true || written["x-nullable"] === true;
}

export function orNull(schema: JsonObject): JsonObject {
  const { description, ...rest } = schema;
  if (["$ref", "allOf", "anyOf", "oneOf", "not", "const"].some((keyword) => keyword in schema)) {
    return { anyOf: [rest, { type: "null" }], ...(description && { description }) };
  }
  const including = (values: Json[], extra: Json) => [...new Set([...values, extra])];
  return {
    ...schema,
    ...(schema.type && { type: including([schema.type].flat(), "null") }),
    ...(schema.enum && { enum: including(asList(schema.enum), null) }),
  };
}

/** Text that spells a number, a boolean or null becomes one. */
function typed(value: Json): Json {
  if (Array.isArray(value)) return value.map(typed);
  return typeof value === "string" && LITERAL.test(value) ? parseJson(value) : value;
}
