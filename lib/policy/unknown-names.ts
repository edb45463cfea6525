import { indexNames } from "@/lib/agents/name-index";
import type { Context } from "@/lib/context";
import { providerOf } from "@/lib/models/names";
import type { Rule } from "./rule";

/** The names that a rule's scope can hold, each in order. */
export interface ScopeNames {
  tools: string[];
  providers: string[];
  agents: string[];
  teams: string[];
}

export async function loadScopeNames({ snapshots, db }: Context): Promise<ScopeNames> {
  const { tools, agents, models } = await snapshots.confirmed();
  const offered = tools.filter(({ state }) => state !== "missing").map(({ exposedName }) => exposedName);
  const teams = await db.team.findMany({ select: { name: true } });
  return {
    tools: [...new Set(offered)].sort(),
    providers: [...models.providers.keys()],
    agents: [...agents.values()].map(({ name }) => name).sort(),
    teams: teams.map(({ name }) => name).sort(),
  };
}

/** Makes a function that lists what a rule names and does not exist, each as in "the agent bot". */
export function unknownNameFinder(
  names: ScopeNames,
): (rule: Pick<Rule, "tools" | "models" | "agents" | "teams">) => string[] {
  const [agents, teams] = [new Set(names.agents), new Set(names.teams)];
  const tools = indexNames(names.tools);
  const coversAny = (pattern: string) => pattern === "*" || tools.hasAny(pattern);

  return (rule) => [
    ...(rule.tools ?? []).filter((pattern) => !coversAny(pattern)).map((name) => `the tool ${name}`),
    ...(rule.models ?? [])
      .flatMap((pattern) => providerOf(pattern) ?? [])
      .filter((name) => !names.providers.includes(name))
      .map((name) => `the provider ${name}`),
    ...(rule.agents ?? []).filter((name) => !agents.has(name)).map((name) => `the agent ${name}`),
    ...(rule.teams ?? []).filter((name) => !teams.has(name)).map((name) => `the team ${name}`),
  ];
}
