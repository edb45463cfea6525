import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { anyOf, entriesAt, listAt, omit, takes, typesOf } from "./keywords";
import type { StrictMode } from "./overlay";
import { itemsOf, type Shape, type Shapes } from "./shapes";
import { rejects } from "./strict-modes";

/** What a description says in place of a keyword. Others that a strict mode rejects go without a word. */
const PHRASES = new Map(
  Object.entries({
    minimum: "At least %.",
    maximum: "At most %.",
    exclusiveMinimum: "Greater than %.",
    exclusiveMaximum: "Less than %.",
    multipleOf: "A multiple of %.",
    minLength: "At least % characters.",
    maxLength: "At most % characters.",
    minItems: "At least % items.",
    maxItems: "At most % items.",
    uniqueItems: "Unique items: %.",
    format: "Format: %.",
    pattern: "Must match %.",
    enum: "One of %.",
    const: "Must be %.",
  }),
);

/** What is left of these after `Shapes` has read them only adds conditions, which the pinned schema enforces. */
const COMPOSITION = ["anyOf", "oneOf", "allOf"];

const EMPTY_LIST = { items: { type: "null" }, maxItems: 0 };

/** The schema without references, and without the constructs that the modes reject. Recursion stops after one level. */
export function simplify(shapes: Shapes, modes: StrictMode[]): JsonObject {
  function simplifyUnion(schema: Json, trail: string[]): JsonObject | undefined {
    const found = shapes.of(schema, trail);
    const annotations = shapes.annotationsOf(schema);
    const [only, ...others] = found;
    if (!only) return undefined;
    if (others.length === 0) return simplifyShape({ ...only, schema: { ...only.schema, ...annotations } });
    return { ...annotations, anyOf: found.map(simplifyShape) };
  }

  function simplifyShape({ schema: original, trail }: Shape): JsonObject {
    const schema = omit(original, COMPOSITION);
    const types = typesOf(original);
    if (types) schema.type = types.length > 1 ? types : (types[0] as string);

    if (original.properties) {
      const properties = entriesAt(original, "properties").flatMap(([name, property]): [string, Json][] => {
        const simple = simplifyUnion(property, trail);
        return simple ? [[name, simple]] : [];
      });
      schema.properties = Object.fromEntries(properties);
      if (schema.required)
        schema.required = listAt(schema, "required").filter((name) =>
          properties.some(([own]) => own === name),
        );
    }
    if (refusesOtherKeys(original)) schema.additionalProperties = false;
    else if (isJsonObject(original.additionalProperties)) schema.additionalProperties = true;

    if (types?.includes("array")) {
      const items = simplifyUnion(itemsOf(original), trail);
      Object.assign(schema, items ? { items } : EMPTY_LIST);
    }
    return withRejectedInWords(schema, modes);
  }

  return simplifyShape(shapes.root);
}

/** Whether the gate refuses keys that this object's schema does not name, even if it does not say so. */
export function refusesOtherKeys(schema: JsonObject): boolean {
  const extras = schema.additionalProperties ?? schema.unevaluatedProperties;
  return (
    !schema.patternProperties && (extras === undefined ? entriesAt(schema, "properties").length > 0 : !extras)
  );
}

function withRejectedInWords(schema: JsonObject, modes: StrictMode[]): JsonObject {
  const rejected = Object.entries(schema).filter(([keyword, value]) =>
    modes.some((mode) => rejects(mode, keyword, value)),
  );
  const sentences = rejected.flatMap(
    ([keyword, value]) => PHRASES.get(keyword)?.replace("%", () => stringifyJson(value)) ?? [],
  );
  const simple = omit(
    schema,
    rejected.map(([keyword]) => keyword),
  );
  if (schema.patternProperties) delete simple.additionalProperties;
  if (sentences.length > 0) simple.description = [schema.description ?? [], sentences].flat().join(" ");
  return simple;
}

/** OpenAI's form of a simplified schema: every property is required, and null stands for one that is left out. */
export function withNullForOptional(schema: Json): Json {
  if (!isJsonObject(schema)) return schema;
  const result = { ...schema };
  if (schema.anyOf) result.anyOf = listAt(schema, "anyOf").map(withNullForOptional);
  if (schema.items) result.items = withNullForOptional(schema.items);
  if (!schema.properties) return result;

  const properties = entriesAt(schema, "properties").map(([name, property]): [string, Json] => {
    const inner = withNullForOptional(property) as JsonObject;
    if (listAt(schema, "required").includes(name) || takesNull(inner)) return [name, inner];
    const { description, ...rest } = inner;
    const forms = [...(rest.anyOf ? listAt(rest, "anyOf") : [rest]), { type: "null" }];
    return [name, { ...(description && { description }), anyOf: forms }];
  });
  return {
    ...result,
    properties: Object.fromEntries(properties),
    required: properties.map(([name]) => name),
  };
}

/** Takes out each null that stands for a property left out. `schema` is the simplified one. */
export function withoutStandInNulls(value: Json, schema: Json): Json {
  const forms = formsOf(schema);
  if (Array.isArray(value)) {
    const items = anyOf(forms.flatMap((form) => form.items ?? []));
    return value.map((item) => withoutStandInNulls(item, items));
  }
  if (!isJsonObject(value)) return value;

  const declared = forms.flatMap((form) => entriesAt(form, "properties"));
  if (declared.length === 0) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, member]) => {
      const property = anyOf(declared.filter(([own]) => own === name).map(([, form]) => form));
      if (property === false) return [[name, member]];
      return member === null && !takesNull(property) ? [] : [[name, withoutStandInNulls(member, property)]];
    }),
  );
}

function formsOf(schema: Json): JsonObject[] {
  if (!isJsonObject(schema)) return [];
  return schema.anyOf ? listAt(schema, "anyOf").flatMap(formsOf) : [schema];
}

function takesNull(schema: Json): boolean {
  return formsOf(schema).some(
    (form) => takes(form, "null") && (!form.enum || listAt(form, "enum").includes(null)),
  );
}
