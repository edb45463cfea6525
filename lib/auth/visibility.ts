import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";

/**
 * A `where` clause for rows with an `agentId`: those that the actor may see, narrowed to one agent if
 * its id or name is given, and likewise to the agents that are now in one team.
 */
export async function visibleAgents(
  { db }: Context,
  actor: Actor,
  agent?: string,
  team?: string,
): Promise<{ agentId?: { in: string[] } }> {
  const seesAll = may(actor, "see every agent");
  if (seesAll && agent === undefined && team === undefined) return {};

  const found = await db.agent.findMany({
    where: {
      ownerId: seesAll ? undefined : actor.id,
      OR: agent === undefined ? undefined : [{ id: agent }, { name: agent }],
      team: team === undefined ? undefined : { OR: [{ id: team }, { name: team }] },
    },
    select: { id: true },
  });
  // A removed agent's rows are still found by its id.
  const removed = seesAll && agent !== undefined && team === undefined && found.length === 0 ? [agent] : [];
  return { agentId: { in: [...found.map(({ id }) => id), ...removed] } };
}
