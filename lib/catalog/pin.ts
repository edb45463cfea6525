import type { Offer, OfferKind } from "@/lib/connectors/connector";
import { digestJson } from "@/lib/json/canonical";
import type { JsonObject } from "@/lib/json/value";

const COMMON_FIELDS = ["name", "title", "description", "icons", "_meta"];

/** Agents are shown these fields and no others, so the pin covers all that they can read. */
const PINNED_FIELDS: Record<OfferKind, string[]> = {
  tool: [...COMMON_FIELDS, "inputSchema", "outputSchema", "annotations"],
  prompt: [...COMMON_FIELDS, "arguments"],
  resources: COMMON_FIELDS,
};

export interface PinnedOffer extends Offer {
  pin: string;
}

export function pinOffer({ kind, name, definition: offered }: Offer): PinnedOffer {
  const definition: JsonObject = {};
  for (const field of PINNED_FIELDS[kind]) {
    const value = offered[field];
    // Some servers write null for a field that they leave out.
    if (value !== undefined && value !== null) definition[field] = value;
  }
  return { kind, name, definition, pin: digestJson(definition) };
}

/** Tells apart the offers of one source. */
export function offerKey(offer: { kind: OfferKind; name: string }): string {
  return `${offer.kind}:${offer.name}`;
}
