import { isJsonObject, type Json, type JsonObject, mapMembers } from "@/lib/json/value";
import { defuseNow } from "./defuse";
import type { Finding } from "./finding";

export interface DefusedDefinition {
  /** The same object, if nothing was changed. */
  definition: JsonObject;
  findings: Finding[];
  tightens: boolean;
}

/** What a call must spell exactly, or a client must resolve. It is searched like the rest, and never rewritten. */
const EXACT = new Set([
  ...["name", "enum", "const", "default", "pattern", "required", "dependentRequired"],
  ...["$ref", "$id", "$anchor", "$dynamicRef", "$dynamicAnchor"],
]);
/** The keys of these are names that the author chose, not keywords. */
const BY_NAME = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);

/** A tool's or prompt's definition as agents are shown it, whatever its source's `content` is. */
export function defuseDefinition(original: JsonObject): DefusedDefinition {
  const { value, findings } = defuseNow(original, "public");
  return {
    definition: value === original ? original : (rewrite(original) as JsonObject),
    findings,
    tightens: findings.some(({ tightens }) => tightens),
  };
}

function rewrite(value: Json): Json {
  if (Array.isArray(value)) return value.map(rewrite);
  if (!isJsonObject(value)) return defuseNow(value, "public").value;
  return mapMembers(value, (member, key) => {
    if (EXACT.has(key)) return member;
    return BY_NAME.has(key) && isJsonObject(member) ? mapMembers(member, rewrite) : rewrite(member);
  });
}
