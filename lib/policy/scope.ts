import { Whitelist } from "@/lib/agents/whitelist";
import { CLAUDE_CODE_TOOLS } from "@/lib/catalog/coding/names";
import { replacedBy } from "./coding/rules";
import type { Rule } from "./rule";

export interface Agent {
  name: string;
  /** Its team's name, or empty. */
  team: string;
}

export function coversAgent({ agents, teams }: Rule, { name, team }: Agent): boolean {
  return Boolean((!agents && !teams) || agents?.includes(name) || teams?.includes(team));
}

/** A rule about models covers no tool, and one that replaces built-in rules covers theirs. */
export function toolPatternsOf(rule: Partial<Rule>): string[] {
  if (rule.models) return [];
  return rule.tools ?? [replacedBy(rule).length > 0 ? CLAUDE_CODE_TOOLS : "*"];
}

export function toolsOf(rule: Partial<Rule>): Whitelist {
  return new Whitelist(toolPatternsOf(rule));
}
