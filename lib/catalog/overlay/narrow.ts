import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { intersect } from "./intersect";
import { anyOf, entriesAt, listAt, omit, pick, takes, typeOf, typesOf } from "./keywords";
import { hasWithin, isRemoved, type Narrowing, type Overlay, RANGES } from "./overlay";
import { memberOf } from "./places";
import type { Shapes } from "./shapes";

/** These may speak of an argument that agents no longer send. The pinned schema still enforces them. */
export const CONDITIONS = [
  "if",
  "then",
  "else",
  "not",
  "allOf",
  "dependentRequired",
  "dependentSchemas",
  "minProperties",
  "default",
  "examples",
];
const EXTRAS = ["additionalProperties", "patternProperties", "unevaluatedProperties"];

/** The tool's schema with the overlay worked in, as its author might have written it. References remain. */
export function narrowSchema(shapes: Shapes, { closed, properties }: Overlay): JsonObject {
  return narrowShape(shapes, shapes.root.schema, { closed, properties }) ?? { not: {} };
}

function narrow(shapes: Shapes, schema: Json, narrowing: Narrowing): Json {
  const forms = shapes.of(schema).flatMap((shape) => narrowShape(shapes, shape.schema, narrowing) ?? []);
  const merged = anyOf(forms);
  if (!isJsonObject(merged)) return false;

  const annotations = { ...shapes.annotationsOf(schema), ...pick(narrowing as JsonObject, ["description"]) };

  // A model copies these, and the overlay may now refuse them.
  const outdated = mayRefuseSamples(narrowing, annotations) ? ["default", "examples"] : [];
  return omit({ ...merged, ...annotations }, outdated);
}

function mayRefuseSamples(narrowing: Narrowing, { default: usual }: JsonObject): boolean {
  const { enum: values, pattern, minimum, maximum, maxLength, required } = narrowing;
  if (required || pattern !== undefined || hasWithin(narrowing, isRemoved)) return true;
  if (values) return !values.includes(usual ?? null);
  if (typeof usual === "string") return usual.length > Number(maxLength);
  return typeof usual === "number" && (usual < Number(minimum) || usual > Number(maximum));
}

/** Undefined if the narrowing leaves no value of this shape. */
export function narrowShape(
  shapes: Shapes,
  original: JsonObject,
  narrowing: Narrowing,
): JsonObject | undefined {
  const settings = narrowing as JsonObject;
  const typed = intersect(original, pick(settings, ["type"]));
  const added = pick(settings, [
    ...RANGES.flatMap(({ lower, upper, type }) => (takes(typed, type) ? [lower, upper] : [])),
    ...(takes(typed, "string") ? ["pattern"] : []),
  ]);
  if (narrowing.enum) added.enum = narrowing.enum.filter((value) => takes(typed, typeOf(value)));

  let schema: JsonObject = { ...typed, ...intersect(added, typed) };
  if (typesOf(schema)?.length === 0 || (Array.isArray(schema.enum) && schema.enum.length === 0))
    return undefined;

  if (narrowing.items && takes(schema, "array")) schema = narrowItems(shapes, schema, narrowing.items);
  if ((narrowing.properties || narrowing.closed) && takes(schema, "object")) {
    schema = narrowObject(shapes, schema, narrowing);
  }
  return schema;
}

function narrowItems(shapes: Shapes, schema: JsonObject, narrowing: Narrowing): JsonObject {
  if (!schema.prefixItems) return { ...schema, items: narrow(shapes, schema.items ?? {}, narrowing) };
  return {
    ...schema,
    prefixItems: listAt(schema, "prefixItems").map((item) => narrow(shapes, item, narrowing)),
    ...(schema.items && { items: narrow(shapes, schema.items, narrowing) }),
  };
}

function narrowObject(shapes: Shapes, original: JsonObject, narrowing: Narrowing): JsonObject {
  const settingsOf = (name: Json) => memberOf(narrowing, String(name)) ?? {};
  const removes = hasWithin(narrowing, isRemoved);
  const schema = omit(original, [
    "required",
    ...(removes ? CONDITIONS : []),
    ...(narrowing.closed ? EXTRAS : []),
  ]);

  const properties = entriesAt(original, "properties").filter(([name]) => !isRemoved(settingsOf(name)));
  schema.properties = Object.fromEntries(
    properties.map(([name, property]) => {
      const member = memberOf(narrowing, name);
      return [name, member ? narrow(shapes, property, member) : property];
    }),
  );

  const required = new Set([
    ...listAt(original, "required").filter((name) => !isRemoved(settingsOf(name))),
    ...properties.map(([name]) => name).filter((name) => settingsOf(name).required),
  ]);
  if (required.size > 0) schema.required = [...required];
  if (narrowing.closed) schema.additionalProperties = false;
  if (!removes || !(schema.anyOf || schema.oneOf)) return schema;

  // Without the argument that told them apart, a value may fit several branches.
  const branches = listAt(schema, schema.anyOf ? "anyOf" : "oneOf");
  const narrowed = branches.map((branch) => narrow(shapes, branch, { properties: narrowing.properties }));
  return { ...omit(schema, ["oneOf"]), anyOf: narrowed };
}
