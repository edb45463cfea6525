import { GatehouseError } from "@/lib/core/errors";
import { canonicalJson, isSameJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject, mapMembers, memberOf } from "@/lib/json/value";

/** A value as it is kept, and each form in which people may have seen it. */
interface Place {
  raw: Json | undefined;
  seen: (Json | undefined)[];
}

const NOWHERE: Place = { raw: undefined, seen: [] };

/** Every mask in a text holds one of these. */
const MASK_LIKE = /\*(?:[ ().-]{0,2}\*)+|\[hidden[:a-z]*\]/g;

/**
 * People edit arguments that they saw masked. Each value that they left alone gets its real one back. One that
 * they changed, and that still holds a mask, is refused: the mask would be written in place of the data.
 */
export function unmaskEdit(edited: JsonObject, raw: JsonObject, seen: JsonObject[]): JsonObject {
  const masks = new Set<string>();
  for (const shown of seen) collectMasks(shown, raw, masks);
  const holdsMask = (value: Json, field: string) => piecesOf(value, field).some((piece) => masks.has(piece));

  function restore(value: Json, place: Place, path: string, field: string): Json {
    if (place.raw !== undefined && [place.raw, ...place.seen].some((form) => isSameJson(form, value)))
      return place.raw;
    if (isJsonObject(value)) {
      return mapMembers(value, (member, name) => {
        if (partOf(place.raw, name) === undefined && holdsMask(name, "")) throw stillMasked(path);
        return restore(member, within(place, name), `${path}.${name}`, name);
      });
    }
    if (Array.isArray(value)) {
      const placeOf = itemPlaces(place, value.length);
      return value.map((item, position) =>
        restore(item, placeOf(item, position), `${path}.${position}`, field),
      );
    }
    if (holdsMask(value, field)) throw stillMasked(path);
    return value;
  }

  return restore(edited, { raw, seen }, "arguments", "") as JsonObject;
}

function stillMasked(path: string): GatehouseError {
  return new GatehouseError(
    "INVALID_REQUEST",
    `${path}: was changed and still holds a mask. Reveal the request and edit that, or write the value in full`,
  );
}

function partOf(holder: Json | undefined, key: string | number): Json | undefined {
  if (Array.isArray(holder)) return typeof key === "number" ? holder[key] : undefined;
  return isJsonObject(holder) ? memberOf(holder, String(key)) : undefined;
}

function within({ raw, seen }: Place, key: string | number): Place {
  return { raw: partOf(raw, key), seen: seen.map((form) => partOf(form, key)) };
}

/** An item is known by its looks, wherever it has moved. Items that look alike are known only by staying put. */
function itemPlaces(list: Place, length: number): (item: Json, position: number) => Place {
  const items = Array.isArray(list.raw) ? list.raw.map((_, position) => within(list, position)) : [];
  const byLooks = new Map<string, Place>();
  for (const place of items) {
    for (const looks of place.seen.flatMap((form) => (form === undefined ? [] : canonicalJson(form)))) {
      const other = byLooks.get(looks);
      byLooks.set(looks, other && !isSameJson(other.raw, place.raw) ? NOWHERE : place);
    }
  }

  return (item, position) => {
    const inPlace = (length === items.length && items[position]) || NOWHERE;
    if (inPlace.seen.some((form) => isSameJson(form, item))) return inPlace;
    return byLooks.get(canonicalJson(item)) ?? inPlace;
  };
}

/** Adds what `shown` has in place of the values of `raw`. `field` is the name of the member that they are in. */
function collectMasks(shown: Json, raw: Json | undefined, masks: Set<string>, field = ""): void {
  if (Array.isArray(shown)) {
    for (const [position, item] of shown.entries()) collectMasks(item, partOf(raw, position), masks, field);
  } else if (isJsonObject(shown)) {
    for (const [name, member] of Object.entries(shown)) {
      if (partOf(raw, name) === undefined) collectMasks(name, undefined, masks);
      collectMasks(member, partOf(raw, name), masks, name);
    }
  } else if (!isSameJson(shown, raw)) {
    const own = countPieces(raw, field);
    for (const [piece, count] of countPieces(shown, field))
      if (count > (own.get(piece) ?? 0)) masks.add(piece);
  }
}

function countPieces(value: Json | undefined, field: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const piece of piecesOf(value, field)) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  return counts;
}

/** The parts of a value that could be masks. A masked number looks like any other, so it goes by its field too. */
function piecesOf(value: Json | undefined, field: string): string[] {
  if (typeof value === "number") return [`${field} ${value}`];
  if (typeof value !== "string") return [];
  // Any run of stars is the same piece, so that a mask is known even when it was half overtyped.
  return (value.match(MASK_LIKE) ?? []).map((piece) => (piece.startsWith("*") ? "**" : piece));
}
