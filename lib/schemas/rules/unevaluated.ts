import { isJsonObject, type Json } from "@/lib/json/value";
import { type Evaluation, placeOf } from "../evaluation";
import { type Rule, reachable, type SchemaNode } from "../node";
import type { Step } from "../pointer";
import { checkEach, UNDECLARED } from "./common";
import { bindingParts } from "./composition";

/** `unevaluatedProperties` and `unevaluatedItems`: the schema for whatever no applied part has covered. */
export function unevaluatedRules(node: SchemaNode): Rule[] {
  if (!node.unevaluatedProperties && !node.unevaluatedItems) return [];

  const rule: Rule = (value, evaluation, place) => {
    const applied = reachable([node], (part) => appliedParts(part, value, evaluation));
    const covers = (part: SchemaNode, step: Step, member: Json) =>
      part.nodesFor(step, evaluation).length > 0 ||
      (part !== node && part.unevaluatedFor(step) !== undefined) ||
      (typeof step === "number" &&
        part.contains !== undefined &&
        evaluation.checkOnce(part.contains, member));

    return checkEach(membersOf(value), evaluation, place, ([step, member]) => {
      const rest = node.unevaluatedFor(step);
      if (!rest || applied.some((part) => covers(part, step, member))) return true;
      if (rest.forbidsAll && typeof step === "string") {
        return evaluation.report(placeOf(place, step), "unevaluatedProperties", UNDECLARED);
      }
      return evaluation.check(rest, member, placeOf(place, step));
    });
  };
  return [rule];
}

function appliedParts(node: SchemaNode, value: Json, evaluation: Evaluation): SchemaNode[] {
  const optional = node.unions.flatMap(({ branches }) => branches).concat(node.condition?.test ?? []);
  return bindingParts(node, value, evaluation).concat(
    optional.filter((part) => evaluation.checkOnce(part, value)),
  );
}

function membersOf(value: Json): [Step, Json][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isJsonObject(value) ? Object.entries(value) : [];
}
