import { canonicalJson } from "@/lib/json/canonical";
import { type Json, type JsonObject, setMember } from "@/lib/json/value";
import { ANNOTATIONS, compareNumbers, entriesAt, LOWER_BOUNDS, listAt, UPPER_BOUNDS } from "./keywords";

/**
 * One schema that says what both say, with the first one's wording. Where the two set a keyword that cannot be
 * combined, such as `pattern`, the second's goes under `allOf`.
 */
export function intersect(first: JsonObject, second: JsonObject): JsonObject {
  const both = { ...first };
  const apart: Json[] = [];

  for (const [keyword, theirs] of Object.entries(second)) {
    const ours = Object.hasOwn(both, keyword) ? both[keyword] : undefined;
    const combined = ours === undefined ? theirs : combine(keyword, ours, theirs);
    if (combined === undefined) apart.push({ [keyword]: theirs });
    else setMember(both, keyword, combined);
  }
  if (apart.length > 0) both.allOf = [...listAt(both, "allOf"), ...apart];
  return both;
}

function combine(keyword: string, ours: Json, theirs: Json): Json | undefined {
  if (ANNOTATIONS.includes(keyword)) return ours;
  if (LOWER_BOUNDS.includes(keyword)) return compareNumbers(ours, theirs) >= 0 ? ours : theirs;
  if (UPPER_BOUNDS.includes(keyword)) return compareNumbers(ours, theirs) <= 0 ? ours : theirs;

  const [left, right] = [[ours].flat(), [theirs].flat()];
  switch (keyword) {
    case "allOf":
    case "required":
      return [...new Set([...left, ...right])];
    case "enum": {
      const allowed = new Set(right.map(canonicalJson));
      return left.filter((value) => allowed.has(canonicalJson(value)));
    }
    case "type": {
      const widened = (types: Json[]) => (types.includes("number") ? [...types, "integer"] : types);
      const shared = new Set(widened(left).filter((type) => widened(right).includes(type)));
      if (shared.has("number")) shared.delete("integer");
      return shared.size === 1 ? [...shared][0] : [...shared];
    }
    case "properties": {
      const members = new Map(entriesAt({ ours }, "ours"));
      for (const [name, schema] of entriesAt({ theirs }, "theirs")) {
        const known = members.get(name);
        members.set(name, known === undefined ? schema : { allOf: [known, schema] });
      }
      return Object.fromEntries(members);
    }
    case "items":
      return { allOf: [ours, theirs] };
    case "additionalProperties":
      return ours === false || theirs === false ? false : ours;
    default:
      return canonicalJson(ours) === canonicalJson(theirs) ? ours : undefined;
  }
}
