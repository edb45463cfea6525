import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";

/**
 * A `where` clause for rows with an `agentId`: those that the actor may see, narrowed to one agent if
 * its id or name is given.
 */
export async function visibleAgents(
  { db }: Context,
  actor: Actor,
  agent?: string,
): Promise<{ agentId?: { in: string[] } }> {
  const seesAll = may(actor, "see every agent");
  if (seesAll && agent === undefined) return {};

  const found = await db.agent.findMany({
    where: {
      ownerId: seesAll ? undefined : actor.id,
      OR: agent === undefined ? undefined : [{ id: agent }, { name: agent }],
    },
    select: { id: true },
  });
  // A removed agent's rows are still found by its id.
  const removed = seesAll && agent !== undefined && found.length === 0 ? [agent] : [];
  return { agentId: { in: [...found.map(({ id }) => id), ...removed] } };
}
