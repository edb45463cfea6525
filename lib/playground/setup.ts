import { NameIndex } from "@/lib/agents/name-index";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { isUsable, listDefinitions } from "@/lib/gate/list-tools";
import type { GateAgent, Snapshot } from "@/lib/gate/snapshot";
import { WAIT_TOOL, WITHDRAW_TOOL } from "@/lib/gate/wait-tool";
import type { JsonObject } from "@/lib/json/value";
import { providerOf } from "@/lib/models/names";

/** As many as OpenAI's API takes. */
const MOST_TOOLS = 128;

export interface PlaygroundAgent {
  id: string;
  name: string;
  tools: number;
  /** How many of its tools the model is not offered. */
  leftOut: number;
  /** The providers that it may use, each with the models that its whitelist names in full. */
  providers: { name: string; models: string[] }[];
}

/** The loop waits and withdraws by itself, so the model is not offered the tools for that. */
export function toolsFor(snapshot: Snapshot, agent: GateAgent): JsonObject[] {
  const isForWaiting = ({ name }: JsonObject) => name === WAIT_TOOL || name === WITHDRAW_TOOL;
  return listDefinitions(snapshot, agent, "tool")
    .filter((definition) => !isForWaiting(definition))
    .slice(0, MOST_TOOLS);
}

/** The agents that can chat: those that may use some provider. */
export async function listPlaygroundAgents(
  context: Context,
  actor: Actor,
): Promise<{ agents: PlaygroundAgent[]; hasProviders: boolean }> {
  authorize(actor, "try tools");
  const snapshot = await context.snapshots.confirmed();
  const names = [...snapshot.models.providers.keys()];
  const rows = await context.db.agent.findMany({
    where: { models: { isEmpty: false } },
    select: { id: true, models: true },
    orderBy: { name: "asc" },
  });

  const catalog = new NameIndex(snapshot.tools.filter(({ kind }) => kind === "tool"));
  const agents = rows.flatMap(({ id, models: patterns }) => {
    const agent = snapshot.agents.get(id);
    const providers = names.flatMap((name) => {
      const own = patterns.filter((pattern) => (providerOf(pattern) ?? name) === name);
      const models = own
        .filter((pattern) => !pattern.endsWith("*"))
        .map((pattern) => pattern.slice(name.length + 1));
      return own.length > 0 ? { name, models } : [];
    });
    if (!agent || agent.status === "revoked" || providers.length === 0) return [];
    const tools = catalog.coveredBy(agent.whitelist).filter((tool) => isUsable(tool, agent)).length;
    return { id, name: agent.name, tools, leftOut: Math.max(0, tools - MOST_TOOLS), providers };
  });
  return { agents, hasProviders: names.length > 0 };
}
