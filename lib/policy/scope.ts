import { Whitelist } from "@/lib/agents/whitelist";
import type { Rule } from "./rule";

export interface Agent {
  name: string;
  /** Its team's name, or empty. */
  team: string;
}

export function coversAgent({ agents, teams }: Rule, { name, team }: Agent): boolean {
  return Boolean((!agents && !teams) || agents?.includes(name) || teams?.includes(team));
}

/** A rule about models covers no tool. */
export function toolPatternsOf({ tools, models }: Pick<Rule, "tools" | "models">): string[] {
  return models ? [] : (tools ?? ["*"]);
}

export function toolsOf(rule: Pick<Rule, "tools" | "models">): Whitelist {
  return new Whitelist(toolPatternsOf(rule));
}
