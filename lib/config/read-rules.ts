import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { checkRules } from "@/lib/policy/compile-rule";
import { MAX_RULES, type Rule, ruleSchema } from "@/lib/policy/rule";
import { check, child, type Entry, listedEntries } from "./check";
import { isMapping, valueAt } from "./document";

/** Left without a value, each of these would widen its rule to every call. */
const NARROWING_KEYS = ["tools", "models", "agents", "teams", "when"];

const { shape } = ruleSchema;
const approvers = shape.approvers.unwrap().shape;
const KEYS = [
  shape,
  shape.budget.unwrap().shape,
  shape.consult.unwrap().shape,
  approvers,
  approvers.escalate.unwrap().shape,
].flatMap(Object.keys);

export function readRules(section: Entry): Rule[] {
  const entries = listedEntries(section);
  if (entries.length > MAX_RULES) {
    section.document.refuse(section.path, `may list at most ${MAX_RULES} rules`);
    return [];
  }

  const sound = entries.flatMap((entry) => {
    const rule = readRule(entry);
    return rule ? [{ entry, rule }] : [];
  });

  const { rules, mistakes } = checkRules(sound.map(({ rule }) => rule));
  for (const {
    path: [position, ...field],
    message,
    start,
  } of mistakes) {
    const path = [...(sound[Number(position)]?.entry ?? section).path, ...field];
    if (start === undefined) section.document.refuse(path, message);
    else section.document.refuseWithin(path, start, message);
  }
  // A key that was left without a value must not differ from one that was never stored.
  return parseStored(stringifyJson(rules));
}

/** Left without a value, any part of `approvers` would let more people decide than was meant. */
function refuseEmptyApprovers(rule: Entry): void {
  const named = child(rule, "approvers");
  const parts = isMapping(named.value) ? Object.keys(named.value).map((key) => child(named, key)) : [];
  const written = isMapping(rule.value) && "approvers" in rule.value ? [named, ...parts] : [];
  for (const { path, value } of written) {
    if (value === undefined) rule.document.refuse(path, "has no value. Give it one, or remove it");
  }
}

function readRule(entry: Entry): Rule | undefined {
  for (const key of NARROWING_KEYS) {
    const { path, value } = child(entry, key);
    if (value === undefined && isMapping(entry.value) && key in entry.value) {
      entry.document.refuse(path, "has no value. Give it one, or remove it to cover every call");
    }
  }

  refuseEmptyApprovers(entry);

  const rule = check(entry, ruleSchema, KEYS);
  for (const name of Object.keys(rule?.set ?? {})) {
    // An expression is text, even one such as `true`.
    const cel = valueAt(entry.value, ["set", name, "cel"]);
    if (rule?.set && typeof cel === "string") rule.set[name] = { cel: cel.trim() };
  }
  return rule;
}
