import { CLAUDE_CODE_TOOLS } from "@/lib/catalog/coding/names";
import type { Rule } from "../rule";
import { type CodingRuleName, codingRules, replacedBy } from "./rules";

/** Each built-in rule, with the names of the rules in force that replace it for some calls or for all. */
export type CodingPolicyView = { rule: Rule; replacements: string[] }[];

export function viewCodingPolicy(rules: Rule[]): CodingPolicyView {
  return codingRules.map((rule) => ({
    rule,
    replacements: rules
      .filter((other) => !other.shadow && replacedBy(other).includes(rule.name as CodingRuleName))
      .map(({ name }) => name),
  }));
}

/** The rule that the editor starts from, to change a built-in one, to switch one off, or to allow more hosts. */
export function startingRuleFor(wish: { replaces?: string; off?: string; hosts?: string }): Rule | undefined {
  const tools = [CLAUDE_CODE_TOOLS];
  if (wish.hosts) return { name: "our-hosts", tools, verdict: "allow", hosts: [] };

  const builtIn = codingRules.find(({ name }) => name === (wish.off ?? wish.replaces));
  if (!builtIn) return undefined;
  const { name, verdict, description, message } = builtIn;
  const replaces = [name as CodingRuleName];
  return wish.off
    ? { name: `${name}-off`, tools, verdict: "allow", replaces }
    : { name: `our-${name}`, tools, verdict, description, message, replaces };
}
