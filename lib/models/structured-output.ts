import { entriesAt, schemasIn, takes } from "@/lib/catalog/overlay/keywords";
import { Shapes, TooComplexError } from "@/lib/catalog/overlay/shapes";
import { simplify, withNullForOptional } from "@/lib/catalog/overlay/simplify";
import type { ProviderApi } from "@/lib/db/generated/enums";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json, JsonObject } from "@/lib/json/value";
import { LONGEST_SCHEMA } from "./contracts";

/** A schema in the form that a provider's structured output takes. */
export interface StrictForm {
  schema: Json;
  /** Under OpenAI's form, null stands for a property left out. This is the same schema without that. */
  withoutStandIns?: Json;
}

const ANTHROPIC_MOST_OPTIONAL = 24;
const ANTHROPIC_MOST_UNIONS = 16;
const OPENAI_MOST_PROPERTIES = 5000;
const OPENAI_MOST_LEVELS = 10;

/**
 * What the provider rejects is said in descriptions or left out, so the form is looser than the schema. One that
 * would be tighter, and so keep the model from a valid reply, does not fit: `misfit` says why.
 */
export function strictFormOf(schema: Json, api: ProviderApi): StrictForm | { misfit: string } {
  try {
    const shapes = new Shapes(schema);
    const root = shapes.root.schema;
    if (shapes.isRecursive(root)) return { misfit: "it is recursive" };
    if (root.anyOf || root.oneOf) return { misfit: "it is a union at the top" };

    const simple = simplify(shapes, [api]);
    const misfit = misfitOf(simple) ?? (api === "openai" ? overOpenAiLimits : overAnthropicLimits)(simple);
    if (misfit) return { misfit };
    return api === "openai"
      ? { schema: withNullForOptional(simple), withoutStandIns: simple }
      : { schema: simple };
  } catch (error) {
    if (error instanceof TooComplexError || error instanceof RangeError)
      return { misfit: "it is too complex" };
    throw error;
  }
}

function misfitOf(simple: JsonObject): string | undefined {
  if (simple.type !== "object") return "it is not an object at the top";
  for (const part of schemasIn(simple)) {
    if (part.anyOf) continue;
    if (part.type === undefined) return "a value has no type";
    if (takes(part, "object") && part.additionalProperties !== false)
      return "an object takes keys that it does not name";
  }
  return stringifyJson(simple).length > LONGEST_SCHEMA ? "it is too large" : undefined;
}

function overAnthropicLimits(simple: JsonObject): string | undefined {
  const parts = [...schemasIn(simple)];
  const optional = parts.flatMap((part) => {
    const required = new Set([part.required].flat());
    return entriesAt(part, "properties").filter(([name]) => !required.has(name));
  });
  if (optional.length > ANTHROPIC_MOST_OPTIONAL)
    return `it has over ${ANTHROPIC_MOST_OPTIONAL} optional fields`;
  const unions = parts.filter(({ anyOf, type }) => anyOf || Array.isArray(type));
  return unions.length > ANTHROPIC_MOST_UNIONS ? `it has over ${ANTHROPIC_MOST_UNIONS} unions` : undefined;
}

function overOpenAiLimits(simple: JsonObject): string | undefined {
  const properties = [...schemasIn(simple)].flatMap((part) => entriesAt(part, "properties"));
  if (properties.length > OPENAI_MOST_PROPERTIES) return `it has over ${OPENAI_MOST_PROPERTIES} fields`;
  return levelsOf(simple) > OPENAI_MOST_LEVELS
    ? `it nests over ${OPENAI_MOST_LEVELS} levels deep`
    : undefined;
}

function levelsOf(schema: Json): number {
  const {
    anyOf,
    items,
    properties = {},
  } = schema as { anyOf?: Json[]; items?: Json; properties?: JsonObject };
  const deepest = (parts: Json[]) => parts.reduce<number>((most, part) => Math.max(most, levelsOf(part)), 0);
  if (anyOf) return deepest(anyOf);
  const within = items ? [items] : Object.values(properties);
  return within.length === 0 ? 0 : 1 + deepest(within);
}
