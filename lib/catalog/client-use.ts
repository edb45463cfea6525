import type { Context } from "@/lib/context";
import { ownSourceName } from "./client-tools";
import { isBuiltInTool } from "./coding/names";

/**
 * Whether the agent's tools, granted or still to be reviewed, are all an application's own functions.
 * For the console, once the person has been allowed to see the agent.
 */
export function hasOnlyClientTools(context: Context, agentId: string): boolean {
  const { agents, tools } = context.snapshots.latest;
  const agent = agents.get(agentId);
  if (!agent) return false;

  const ownSource = ownSourceName(context, agent.name);
  const its = tools.filter(
    (tool) => tool.sourceName === ownSource || agent.whitelist.covers(tool.exposedName),
  );
  return its.length > 0 && its.every((tool) => tool.sourceKind === "client" && !isBuiltInTool(tool));
}
