import type { Keywords } from "./keywords";
import type { SchemaNode } from "./node";
import { readPattern } from "./pattern";
import type { Step } from "./pointer";

type Below = (...steps: Step[]) => SchemaNode;

/** Links a node to its subschemas. The spellings of older drafts are understood in newer ones too. */
export function readStructure(node: SchemaNode, keywords: Keywords, below: Below): void {
  const one = (keyword: string) => (keywords.get(keyword) === undefined ? undefined : below(keyword));
  const many = (keyword: string) => (keywords.list(keyword) ?? []).map((_, index) => below(keyword, index));

  node.allOf = many("allOf");
  for (const keyword of ["anyOf", "oneOf"] as const) {
    const branches = many(keyword);
    if (branches.length > 0) node.unions.push({ keyword, branches });
  }
  node.not = one("not");
  const test = one("if");
  if (test) node.condition = { test, met: one("then"), unmet: one("else") };

  readMembers(node, keywords, below);
  node.additionalProperties = one("additionalProperties");
  node.unevaluatedProperties = one("unevaluatedProperties");
  node.propertyNames = one("propertyNames");

  const isOldTuple = Array.isArray(keywords.get("items"));
  node.prefixItems = many(isOldTuple ? "items" : "prefixItems");
  node.items = one(isOldTuple ? "additionalItems" : "items");
  node.unevaluatedItems = one("unevaluatedItems");
  node.contains = one("contains");
}

function readMembers(node: SchemaNode, keywords: Keywords, below: Below): void {
  for (const [name] of keywords.entries("properties")) node.properties.set(name, below("properties", name));

  for (const [source] of keywords.entries("patternProperties")) {
    const pattern = readPattern(keywords, "patternProperties", source);
    node.patternProperties.push({ pattern, node: below("patternProperties", source) });
  }

  // `required: true` on a property has meant nothing since draft 3, but people still write it.
  const required = keywords.get("required") ?? false;
  if (typeof required !== "boolean") node.required = keywords.names("required", required);

  for (const keyword of ["dependencies", "dependentRequired", "dependentSchemas"]) {
    for (const [key, value] of keywords.entries(keyword)) {
      if (keyword === "dependentRequired" || (keyword === "dependencies" && Array.isArray(value))) {
        node.dependentRequired.push({ key, names: keywords.names(keyword, value) });
      } else {
        node.dependentSchemas.push({ key, node: below(keyword, key) });
      }
    }
  }
}
