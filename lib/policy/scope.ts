import type { Rule } from "./rule";

export interface Agent {
  name: string;
  /** Its team's name, or empty. */
  team: string;
}

export function coversAgent({ agents, teams }: Rule, { name, team }: Agent): boolean {
  return Boolean((!agents && !teams) || agents?.includes(name) || teams?.includes(team));
}
