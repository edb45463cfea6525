import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { Placement } from "../http/route";
import { objectSchema } from "../tools";
import type { BodyInputs } from "./body-inputs";
import type { Input } from "./inputs";
import type { Needs, SchemaConverter } from "./schemas";

/** Among inputs of one name, the first of these keeps it. */
const PRECEDENCE: Placement["in"][] = ["path", "body", "field", "query", "header", "cookie"];

/** Each input under its own name. One that has to yield is prefixed with its place, as `body_id` or `query_id`. */
export function nameArguments(inputs: Input[]): Map<string, Input> {
  const ranked = PRECEDENCE.flatMap((place) => inputs.filter(({ placement }) => placement.in === place));
  const ownNames = new Set(inputs.map(({ placement }) => placement.name));
  const named = new Map<string, Input>();
  for (const input of ranked) {
    const { in: place, name: own } = input.placement;
    let name = own;
    while (named.has(name) || (name !== own && ownNames.has(name)))
      name = `${place === "field" ? "body" : place}_${name}`;
    named.set(name, input);
  }
  return named;
}

/** The schema of the arguments, without its `$defs`. */
export function argumentSchema(
  named: Map<string, Input>,
  body: Omit<BodyInputs, "inputs"> & { required: boolean },
  convert: { converter: SchemaConverter; needs: Needs },
): JsonObject {
  const { converter, needs } = convert;
  const properties = [...named].map(([name, { schema, description }]) => {
    const converted = converter.convert(schema, needs);
    // Clients expect an object for each property, where JSON Schema allows `true` and `false` too.
    const own = isJsonObject(converted) ? converted : { ...(converted === false && { not: {} }) };
    return [name, description ? { ...own, description } : own];
  });

  const fields = [...named].filter(([, { placement }]) => placement.in === "field");
  const requiredOf = (entries: [string, Input][]) =>
    entries.filter(([, input]) => input.required).map(([name]) => name);
  const always = [...named].filter(([, { placement }]) => body.required || placement.in !== "field");
  const schema = objectSchema(Object.fromEntries(properties), requiredOf(always));
  if (body.others) schema.additionalProperties = converter.convert(body.others, needs);

  const argumentOf = new Map(fields.map(([name, { placement }]) => [placement.name, name]));
  const demands: JsonObject[] = body.choices.map(({ keyword, sets }) => ({
    [keyword]: sets.map((set) => ({ required: set.map((field) => argumentOf.get(field) ?? field) })),
  }));
  if (!body.required && requiredOf(fields).length > 0) demands.push({ required: requiredOf(fields) });
  if (demands.length === 0 || fields.length === 0) return schema;

  // Model providers refuse a union at the top of a schema. An optional body makes its demands once it is begun.
  const condition: JsonObject = body.required
    ? {}
    : { anyOf: fields.map(([name]) => ({ required: [name] })) };
  // biome-ignore lint/suspicious/noThenProperty: it is the JSON Schema keyword
  return { ...schema, if: condition, then: { allOf: demands } };
}
