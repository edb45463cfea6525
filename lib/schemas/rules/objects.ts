import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { clip } from "../error";
import { type Evaluation, type Place, placeOf } from "../evaluation";
import type { Keywords } from "../keywords";
import type { Rule, SchemaNode } from "../node";
import { checkEach, sizeRules, UNDECLARED } from "./common";

type ObjectRule = (object: JsonObject, evaluation: Evaluation, place?: Place) => boolean;

export function objectRules(node: SchemaNode, keywords: Keywords): Rule[] {
  const rules: ObjectRule[] = [];
  if (node.required.length > 0) rules.push(presenceRule("required", "is required", node.required));

  for (const { key, names } of node.dependentRequired) {
    const rule = presenceRule("dependentRequired", `is required when "${clip(key)}" is given`, names);
    rules.push((object, evaluation, place) => !Object.hasOwn(object, key) || rule(object, evaluation, place));
  }
  for (const { key, node: dependent } of node.dependentSchemas) {
    rules.push(
      (object, evaluation, place) =>
        !Object.hasOwn(object, key) || evaluation.check(dependent, object, place),
    );
  }
  if (node.properties.size > 0 || node.patternProperties.length > 0 || node.additionalProperties) {
    rules.push(membersRule(node));
  }
  if (node.propertyNames) rules.push(namesRule(node.propertyNames));

  return [...sizeRules(keywords, "Properties", "key", countKeys), ...rules.map(onObjects)];
}

function onObjects(rule: ObjectRule): Rule {
  return (value, evaluation, place) => !isJsonObject(value) || rule(value, evaluation, place);
}

function countKeys(value: Json): number | undefined {
  return isJsonObject(value) ? Object.keys(value).length : undefined;
}

function presenceRule(keyword: string, advice: string, names: string[]): ObjectRule {
  return (object, evaluation, place) =>
    checkEach(names, evaluation, place, (name) => {
      return Object.hasOwn(object, name) || evaluation.report(placeOf(place, name), keyword, advice);
    });
}

function membersRule(node: SchemaNode): ObjectRule {
  return (object, evaluation, place) =>
    checkEach(Object.keys(object), evaluation, place, (key) => {
      for (const member of node.nodesFor(key, evaluation)) {
        if (member === node.additionalProperties && member.forbidsAll) {
          return evaluation.report(placeOf(place, key), "additionalProperties", UNDECLARED);
        }
        if (!evaluation.check(member, object[key] as Json, placeOf(place, key))) return false;
      }
      return true;
    });
}

function namesRule(names: SchemaNode): ObjectRule {
  const advice = "is not a name that the schema allows: rename or remove it";
  return (object, evaluation, place) =>
    checkEach(Object.keys(object), evaluation, place, (key) => {
      return evaluation.check(names, key) || evaluation.report(placeOf(place, key), "propertyNames", advice);
    });
}
