import type { Offer, OfferKind } from "@/lib/connectors/connector";
import { digestJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";

const COMMON_FIELDS = ["name", "title", "description", "icons", "_meta"];

/** Agents are shown these fields and no others, so the pin covers all that they can read. */
const PINNED_FIELDS: Record<OfferKind, string[]> = {
  tool: [...COMMON_FIELDS, "inputSchema", "outputSchema", "annotations"],
  prompt: [...COMMON_FIELDS, "arguments"],
  resources: COMMON_FIELDS,
};

/** Go writes these as null when they are empty. Elsewhere in a schema, null can be a value. */
const EMPTY_AS_NULL = ["properties", "required"];

export interface PinnedOffer extends Offer {
  pin: string;
}

export function pinOffer({ kind, name, definition: offered }: Offer): PinnedOffer {
  const definition: JsonObject = {};
  for (const field of PINNED_FIELDS[kind]) {
    const value = offered[field];
    if (value !== undefined && value !== null) definition[field] = withoutNulls(field, value);
  }
  return { kind, name, definition, pin: digestJson(definition) };
}

/** Some servers write null for a member that they leave out. Some clients accept that, and others refuse the list. */
function withoutNulls(field: string, value: Json): Json {
  if (field === "_meta") return value;
  return Array.isArray(value) ? value.map((item) => dropNulls(field, item)) : dropNulls(field, value);
}

function dropNulls(field: string, value: Json): Json {
  if (!isJsonObject(value)) return value;
  const isLeftOut = ([key, member]: [string, Json]) =>
    member === null && (!field.endsWith("Schema") || EMPTY_AS_NULL.includes(key));
  return Object.fromEntries(Object.entries(value).filter((entry) => !isLeftOut(entry)));
}

/** Tells apart the offers of one source. */
export function offerKey(offer: { kind: OfferKind; name: string }): string {
  return `${offer.kind}:${offer.name}`;
}
