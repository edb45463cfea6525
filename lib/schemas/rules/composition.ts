import { isJsonObject, type Json } from "@/lib/json/value";
import type { Evaluation, Place } from "../evaluation";
import { type Rule, reachable, type SchemaNode } from "../node";
import { assertion } from "./common";
import { typeAdvice, typeTest } from "./values";

type Union = SchemaNode["unions"][number];

export function compositionRules({ allOf, unions, not, condition }: SchemaNode): Rule[] {
  const rules = allOf.map<Rule>((part) => (value, evaluation, place) => evaluation.check(part, value, place));
  rules.push(...unions.map(unionRule));

  if (not) {
    const advice = "has a form that the schema rules out";
    rules.push(assertion("not", advice, (value, evaluation) => !evaluation.check(not, value)));
  }
  if (condition) {
    rules.push((value, evaluation, place) => {
      const outcome = evaluation.check(condition.test, value) ? condition.met : condition.unmet;
      return !outcome || evaluation.check(outcome, value, place);
    });
  }
  return rules;
}

/** The parts of a node, other than its unions, that this value must pass. */
export function bindingParts(node: SchemaNode, value: Json, evaluation: Evaluation): SchemaNode[] {
  const { allOf, condition, dependentSchemas } = node;
  const outcome =
    condition && (evaluation.checkOnce(condition.test, value) ? condition.met : condition.unmet);
  const dependents = dependentSchemas.filter(({ key }) => isJsonObject(value) && Object.hasOwn(value, key));
  return allOf.concat(
    outcome ?? [],
    dependents.map((dependent) => dependent.node),
  );
}

function unionRule(union: Union): Rule {
  return (value, evaluation, place) => {
    let matches = 0;
    for (const branch of union.branches) {
      if (!evaluation.check(branch, value)) continue;
      if (union.keyword === "anyOf") return true;
      if (++matches > 1) return evaluation.report(place, "oneOf", "must match only one of the allowed forms");
    }
    return matches === 1 || (place !== undefined && explainMismatch(union, value, evaluation, place));
  };
}

/** Where the value was clearly meant for one branch, that branch's issues help more than the union's. */
function explainMismatch(union: Union, value: Json, evaluation: Evaluation, place: Place): boolean {
  const candidates = union.branches.map((branch) => {
    const nodes = reachable([branch], ({ allOf }) => allOf);
    return { branch, nodes, types: nodes.find(({ types }) => types)?.types };
  });

  const sameType = candidates.filter(({ types }) => !types || typeTest(types)(value));
  if (sameType.length === 0) {
    return evaluation.report(place, "type", typeAdvice(candidates.flatMap(({ types }) => types ?? [])));
  }
  const sameTag = sameType.filter(({ nodes }) => nodes.every((node) => tagsAgree(node, value, evaluation)));
  const [meant, rival] = sameType.length === 1 ? sameType : sameTag;
  if (meant && !rival) return evaluation.check(meant.branch, value, place);
  return evaluation.report(place, union.keyword, "must match one of the forms that the schema allows");
}

/** Whether the members with listed values, such as `kind`, fit this node. */
function tagsAgree({ properties }: SchemaNode, value: Json, evaluation: Evaluation): boolean {
  if (!isJsonObject(value)) return true;
  return [...properties].every(([key, { isListed }]) => {
    return !isListed || !Object.hasOwn(value, key) || isListed(value[key] as Json, evaluation);
  });
}
