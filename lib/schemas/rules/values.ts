import { canonicalJson } from "@/lib/json/canonical";
import { isExactNumber, isJsonObject, type Json } from "@/lib/json/value";
import { clip } from "../error";
import { isNumeric, type Keywords } from "../keywords";
import type { Rule, SchemaNode } from "../node";
import { assertion } from "./common";
import { isInteger } from "./numbers";

export type JsonType = keyof typeof TYPES;

const TYPES = {
  string: { noun: "a string", test: (value: Json) => typeof value === "string" },
  number: { noun: "a number", test: isNumeric },
  integer: { noun: "an integer", test: (value: Json) => isNumeric(value) && isInteger(value) },
  boolean: { noun: "a boolean", test: (value: Json) => typeof value === "boolean" },
  object: { noun: "an object", test: isJsonObject },
  array: { noun: "an array", test: Array.isArray },
  null: { noun: "null", test: (value: Json) => value === null },
};

/** What programming languages call the same types. Schemas written by hand often slip into these. */
const TYPE_ALIASES = new Map([
  ["str", "string"],
  ["int", "integer"],
  ["float", "number"],
  ["double", "number"],
  ["bool", "boolean"],
  ["dict", "object"],
  ["list", "array"],
]);

export const refuseAll: Rule = assertion("not", "is not allowed: remove it", () => false);

export function valueRules(node: SchemaNode, keywords: Keywords): Rule[] {
  const rules: Rule[] = [];
  node.types = readTypes(keywords);
  if (node.types) rules.push(assertion("type", typeAdvice(node.types), typeTest(node.types)));

  const options = keywords.list("enum");
  if (options) {
    node.isListed = listRule("enum", "must be one of the values that the schema lists", options);
    rules.push(node.isListed);
  }
  const constant = keywords.get("const");
  if (constant !== undefined) {
    node.isListed = listRule("const", "must be the value that the schema fixes", [constant]);
    rules.push(node.isListed);
  }
  return rules;
}

export function typeTest(types: JsonType[]): (value: Json) => boolean {
  const tests: ((value: Json) => boolean)[] = types.map((type) => TYPES[type].test);
  return tests.reduce((either, test) => (value) => either(value) || test(value));
}

export function typeAdvice(types: JsonType[]): string {
  return `must be ${[...new Set(types)].map((type) => TYPES[type].noun).join(" or ")}`;
}

export function readTypes(keywords: Keywords): JsonType[] | undefined {
  const names = [keywords.get("type") ?? []].flat().map((name) => {
    if (name !== null && typeof name !== "string")
      keywords.fail("type", "must be a type name or a list of them");
    return String(name).toLowerCase();
  });
  if (names.length === 0 || names.some((name) => name === "any" || name === "")) return undefined;
  if (keywords.get("nullable") === true) names.push("null");

  return [...new Set(names)].map((name) => {
    const type = TYPE_ALIASES.get(name) ?? name;
    if (!Object.hasOwn(TYPES, type)) keywords.fail("type", `"${clip(name)}" is not a JSON type`);
    return type as JsonType;
  });
}

function listRule(keyword: string, advice: string, options: Json[]): Rule {
  const plain = new Set(options);
  const numbers = new Set(options.filter(isNumeric).map(spell));
  const containers = options.filter((option) => Array.isArray(option) || isJsonObject(option));

  return assertion(keyword, advice, (value, evaluation) => {
    if (plain.has(value)) return true;
    if (isNumeric(value)) return numbers.has(spell(value));
    if (typeof value !== "object") return false;
    return containers.some((option) => evaluation.identify(option) === evaluation.identify(value));
  });
}

function spell(number: Json): string {
  return isExactNumber(number) ? canonicalJson(number) : String(number);
}
