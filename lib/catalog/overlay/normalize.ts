import { isJsonObject, type Json, type JsonObject, setMember } from "@/lib/json/value";
import { draftKnows } from "@/lib/schemas/drafts";
import { SchemaError } from "@/lib/schemas/error";
import { Keywords } from "@/lib/schemas/keywords";
import { isBareReference, type Location, Locations } from "@/lib/schemas/locations";
import { type Step, stepsOf } from "@/lib/schemas/pointer";
import { readTypes } from "@/lib/schemas/rules/values";
import {
  ANNOTATIONS,
  entriesAt,
  HOLDS_LIST,
  HOLDS_NAMED,
  HOLDS_ONE,
  LOWER_BOUNDS,
  omit,
  pick,
  UPPER_BOUNDS,
} from "./keywords";

const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];
const ADDRESSING = [
  "$schema",
  "$id",
  "id",
  "$anchor",
  "$dynamicAnchor",
  "$recursiveAnchor",
  "$defs",
  "definitions",
  "components",
];
const EXCLUSIVE_FLAGS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };

export interface Normalized {
  root: Json;
  /** What each `$ref` points to, by the reference itself: `#/$defs/NAME`. */
  definitions: Map<string, Json>;
}

/**
 * Rewrites a schema of any draft, slips included, as plain 2020-12 in which every reference points to a definition
 * of its own. One argument can then be changed without changing another. A faulty part becomes `false`.
 */
export function normalize(schema: Json): Normalized {
  const locations = new Locations(schema);
  const referenceByPointer = new Map<string, string>();
  const definitions = new Map<string, Json>();
  const unwritten: [string, Location][] = [];

  function refer(target: Location): string {
    const known = referenceByPointer.get(target.pointer);
    if (known) return known;
    const name = `#/$defs/${(stepsOf(target.pointer).at(-1) ?? "root").replace(/[^\w.-]/g, "_")}`;
    let reference = name;
    while (definitions.has(reference)) reference += `_${definitions.size}`;
    referenceByPointer.set(target.pointer, reference);
    definitions.set(reference, false);
    unwritten.push([reference, target]);
    return reference;
  }

  function rewrite(location: Location | undefined): Json {
    if (!location || !isJsonObject(location.schema)) return location?.schema === true && {};
    try {
      return rewriteKeywords(location, location.schema);
    } catch (error) {
      if (error instanceof SchemaError) return false;
      throw error;
    }
  }

  function rewriteKeywords(location: Location, written: JsonObject): JsonObject {
    const own = isBareReference(location)
      ? pick(written, ["$ref", ...ANNOTATIONS])
      : omit(written, ADDRESSING);
    const keywords = new Keywords(own, location.pointer, location.draft);
    const below = (...steps: Step[]) => rewrite(locations.below(location, steps));
    const result: JsonObject = {};

    for (const [keyword, value] of Object.entries(own)) {
      const isUnset = value === null && keyword !== "const" && keyword !== "default";
      if (isUnset || !draftKnows(location.draft, keyword)) continue;

      if (REFERENCES.includes(keyword)) {
        result.$ref = refer(locations.resolve(location, keyword, String(value)));
      } else if (keyword === "type") {
        const types = readTypes(keywords);
        if (types) result.type = types.length > 1 ? types : (types[0] as string);
      } else if (keyword === "items" && Array.isArray(value)) {
        result.prefixItems = value.map((_, index) => below(keyword, index));
        if (keywords.get("additionalItems") !== undefined) result.items = below("additionalItems");
      } else if (keyword === "dependencies") {
        const asSchema = ([name, need]: [string, Json]) => [
          name,
          Array.isArray(need) ? { required: need } : below(keyword, name),
        ];
        result.dependentSchemas = Object.fromEntries(entriesAt(own, keyword).map(asSchema));
      } else if (HOLDS_ONE.includes(keyword)) {
        result[keyword] = typeof value === "boolean" ? value : below(keyword);
      } else if (HOLDS_LIST.includes(keyword)) {
        result[keyword] = (keywords.list(keyword) ?? []).map((_, index) => below(keyword, index));
      } else if (HOLDS_NAMED.includes(keyword)) {
        result[keyword] = Object.fromEntries(
          keywords.entries(keyword).map(([name]) => [name, below(keyword, name)]),
        );
      } else if (LOWER_BOUNDS.includes(keyword) || UPPER_BOUNDS.includes(keyword)) {
        if (typeof value !== "boolean") result[keyword] = keywords.number(keyword) as Json;
      } else if (keyword === "required") {
        if (Array.isArray(value)) result.required = value;
      } else if (keyword !== "nullable" && keyword !== "additionalItems") {
        setMember(result, keyword, value);
      }
    }

    for (const [exclusive, inclusive] of Object.entries(EXCLUSIVE_FLAGS)) {
      if (own[exclusive] !== true || result[inclusive] === undefined) continue;
      result[exclusive] = result[inclusive];
      delete result[inclusive];
    }
    return result;
  }

  const root = rewrite(locations.root);
  for (const [reference, target] of unwritten) definitions.set(reference, rewrite(target));
  return { root, definitions };
}
