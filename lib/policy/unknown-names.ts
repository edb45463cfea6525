import { isWildcard } from "@/lib/agents/whitelist";
import type { Context } from "@/lib/context";
import type { Rule } from "./rule";

/** The names that a rule's scope can hold, each in order. */
export interface ScopeNames {
  tools: string[];
  agents: string[];
  teams: string[];
}

export async function loadScopeNames({ snapshots, db }: Context): Promise<ScopeNames> {
  const { tools, agents } = await snapshots.confirmed();
  const offered = tools.filter(({ state }) => state !== "missing").map(({ exposedName }) => exposedName);
  const teams = await db.team.findMany({ select: { name: true } });
  return {
    tools: [...new Set(offered)].sort(),
    agents: [...agents.values()].map(({ name }) => name).sort(),
    teams: teams.map(({ name }) => name).sort(),
  };
}

/** Makes a function that lists what a rule names and does not exist, each as in "the agent bot". */
export function unknownNameFinder(names: ScopeNames): (rule: Pick<Rule, keyof ScopeNames>) => string[] {
  const [agents, teams] = [new Set(names.agents), new Set(names.teams)];
  const covers = new Map(["*", ...names.tools].map((name) => [name, true]));

  function coversAny(pattern: string): boolean {
    if (!covers.has(pattern) && isWildcard(pattern)) {
      const prefix = pattern.slice(0, -1);
      covers.set(
        pattern,
        names.tools.some((name) => name.startsWith(prefix)),
      );
    }
    return covers.get(pattern) === true;
  }

  return (rule) => [
    ...(rule.tools ?? []).filter((pattern) => !coversAny(pattern)).map((name) => `the tool ${name}`),
    ...(rule.agents ?? []).filter((name) => !agents.has(name)).map((name) => `the agent ${name}`),
    ...(rule.teams ?? []).filter((name) => !teams.has(name)).map((name) => `the team ${name}`),
  ];
}
