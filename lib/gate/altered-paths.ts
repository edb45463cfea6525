import { isSameJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject, memberOf, objectOr } from "@/lib/json/value";
import type { Excerpt } from "@/lib/records/entry";

/** A masked number looks like any other, so an excerpt has to say where it differs from the arguments. */
export function withAlteredPaths(excerpt: Excerpt, args: JsonObject): Excerpt {
  if (!excerpt.cut && excerpt.text === stringifyJson(args)) return excerpt;

  const shown = objectOr(parseStored<Json>(excerpt.text));
  const altered = alteredMembers(shown, args, []);
  return { ...excerpt, altered: hasEveryKey(shown, args) ? altered : [[], ...altered] };
}

/** Paths are made of the keys that are shown, since a key may itself have been masked. A list counts as one value. */
function alteredMembers(shown: JsonObject, real: JsonObject, path: string[]): string[][] {
  return Object.entries(shown).flatMap(([key, value]) => {
    const original = memberOf(real, key);
    if (isJsonObject(value) && isJsonObject(original) && hasEveryKey(value, original))
      return alteredMembers(value, original, [...path, key]);
    return isSame(value, original) ? [] : [[...path, key]];
  });
}

/** Takes no longer than the excerpt is long, unless a list holds something large. */
function isSame(shown: Json, original: Json | undefined): boolean {
  if (typeof shown !== "object" || typeof original !== "object") return shown === original;
  if (Array.isArray(shown) && Array.isArray(original) && shown.length !== original.length) return false;
  return !isJsonObject(shown) && isSameJson(shown, original);
}

function hasEveryKey(shown: JsonObject, real: JsonObject): boolean {
  return Object.keys(real).every((key) => Object.hasOwn(shown, key));
}
