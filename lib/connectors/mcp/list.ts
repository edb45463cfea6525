import type { Limits } from "@/lib/core/limits";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { Delivery, Offer } from "../connector";
import { misbehaved, toError, tooLarge } from "../faults";
import { resultOf } from "./handshake";
import { METHOD_NOT_FOUND } from "./messages";

/** A source that keeps giving new cursors and nothing else would never finish. */
const MAX_BARREN_PAGES = 50;

/** Its definition is ours and constant, so that its pin holds while resources come and go. */
const RESOURCES: Offer = {
  kind: "resources",
  name: "resources",
  definition: { name: "resources", description: "Lists and reads this source's resources." },
};

export interface Listing {
  capabilities: JsonObject;
  limits: Limits;
  request(method: string, params: JsonObject): Promise<Delivery>;
}

/** Rejects with a `SourceError` rather than return part of a list, which would look like a removal. */
export async function listOffers(listing: Listing): Promise<Offer[]> {
  const { prompts, resources } = listing.capabilities;
  // Some servers have tools without saying so.
  const offers = await listKind("tool", listing);
  return offers.concat(prompts ? await listKind("prompt", listing) : [], resources ? [RESOURCES] : []);
}

async function listKind(
  kind: "tool" | "prompt",
  { capabilities, limits, request }: Listing,
): Promise<Offer[]> {
  const member = `${kind}s`;
  const method = `${member}/list`;
  // Keyed by their text, so that a page served twice adds nothing.
  const entries = new Map<string, Json>();
  const cursors = new Set<Json>();
  let length = 0;
  let barrenPages = 0;
  let cursor: Json | undefined;

  do {
    if (cursor !== undefined) cursors.add(cursor);
    const delivery = await request(method, cursor === undefined ? {} : { cursor });
    if (delivery.kind === "refused") {
      const hasNone = kind === "prompt" || !capabilities.tools || delivery.error.code === METHOD_NOT_FOUND;
      // An empty cursor is valid, but some servers mean by it that the list is over.
      if (cursor === undefined ? hasNone : cursor === "") break;
    }
    const page = resultOf(delivery, method);
    // Go writes an empty list as null.
    const found = page[member] === null ? [] : page[member];
    if (!Array.isArray(found)) throw toError(misbehaved(`The source's answer to ${method} holds no list.`));

    const known = entries.size;
    for (const entry of found) {
      const text = stringifyJson(entry);
      if (!entries.has(text)) length += text.length;
      entries.set(text, entry);
    }
    if (entries.size > limits.toolsPerSource) {
      const limit = `the toolsPerSource limit of ${limits.toolsPerSource}`;
      throw toError(misbehaved(`The source offers more ${member} than ${limit}.`));
    }
    if (length > limits.resultBytes) throw toError(tooLarge(limits.resultBytes));
    if (entries.size === known && ++barrenPages > MAX_BARREN_PAGES) {
      throw toError(misbehaved(`The source's list of ${member} never ends.`));
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined && !cursors.has(cursor));

  let unnamed = 0;
  return Array.from(entries.values(), (entry) => {
    // A malformed entry is passed on under a stand-in name, for the catalog to withhold with a reason.
    const isNamed = isJsonObject(entry) && typeof entry.name === "string" && entry.name !== "";
    return { kind, name: isNamed ? String(entry.name) : `unnamed-${++unnamed}`, definition: objectOr(entry) };
  });
}
