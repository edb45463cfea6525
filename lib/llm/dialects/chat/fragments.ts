import { isJsonObject, type Json, type JsonObject, memberOf, setMember } from "@/lib/json/value";
import { objectsIn, textOr } from "../reading";

/** Members that each fragment repeats whole. */
const REPEATED = new Set(["id", "type", "name", "format", "role"]);

/** Adds a streamed fragment to what came before: texts and lists grow, and items with one `index` merge. */
export function mergeFragment(whole: JsonObject, fragment: JsonObject): void {
  for (const [key, piece] of Object.entries(fragment)) {
    if (piece !== null) setMember(whole, key, merged(memberOf(whole, key), piece, key));
  }
}

function merged(before: Json | undefined, piece: Json, key: string): Json {
  if (typeof piece === "string") return REPEATED.has(key) ? piece || textOr(before) : textOr(before) + piece;
  if (Array.isArray(piece)) {
    const items = Array.isArray(before) ? (before as JsonObject[]) : [];
    for (const item of objectsIn(piece)) {
      const earlier =
        item.index === undefined ? undefined : items.findLast((other) => continues(item, other));
      if (earlier) mergeFragment(earlier, item);
      else items.push(item);
    }
    return items;
  }
  if (!isJsonObject(piece) || !isJsonObject(before)) return piece;
  mergeFragment(before, piece);
  return before;
}

/** Some servers give every call the same index, and tell them apart by id. */
function continues(item: JsonObject, earlier: JsonObject): boolean {
  const agreeOn = (key: string) => !item[key] || !earlier[key] || item[key] === earlier[key];
  return item.index === earlier.index && agreeOn("id") && agreeOn("type");
}
