import type { Json } from "@/lib/json/value";
import { placeOf } from "../evaluation";
import type { Keywords } from "../keywords";
import type { Rule, SchemaNode } from "../node";
import { checkEach, quantity, sizeRules } from "./common";

export function arrayRules(node: SchemaNode, keywords: Keywords): Rule[] {
  const rules = sizeRules(keywords, "Items", "item", countItems);
  if (node.items || node.prefixItems.length > 0) rules.push(itemsRule(node));
  if (node.contains) rules.push(containsRule(node.contains, keywords));
  if (keywords.flag("uniqueItems")) rules.push(uniqueItems);
  return rules;
}

function countItems(value: Json): number | undefined {
  return Array.isArray(value) ? value.length : undefined;
}

function itemsRule({ prefixItems, items }: SchemaNode): Rule {
  return (value, evaluation, place) =>
    !Array.isArray(value) ||
    checkEach(value, evaluation, place, (item, index) => {
      const node = index < prefixItems.length ? prefixItems[index] : items;
      return !node || evaluation.check(node, item, placeOf(place, index));
    });
}

function containsRule(wanted: SchemaNode, keywords: Keywords): Rule {
  const min = keywords.count("minContains") ?? 1;
  const max = keywords.count("maxContains") ?? Infinity;
  const advice = (bound: string, count: number) =>
    `must have ${bound} ${quantity(count, "item")} of the kind that the schema asks for`;

  return (value, evaluation, place) => {
    if (!Array.isArray(value)) return true;
    const count = value.filter((item) => evaluation.check(wanted, item)).length;
    if (count < min) return evaluation.report(place, "contains", advice("at least", min));
    return count <= max || evaluation.report(place, "maxContains", advice("at most", max));
  };
}

const uniqueItems: Rule = (value, evaluation, place) => {
  if (!Array.isArray(value) || value.length < 2) return true;
  const seen = new Set<string>();
  const repeat = value.findIndex((item, index) => seen.add(evaluation.identify(item)).size === index);
  return (
    repeat === -1 ||
    evaluation.report(placeOf(place, repeat), "uniqueItems", "repeats an earlier item: remove it")
  );
};
