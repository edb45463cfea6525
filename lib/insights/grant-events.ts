import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { filterText, type Page, toPage } from "@/lib/core/page";
import { Effect, GrantRoute } from "@/lib/db/generated/enums";
import { recordQuery } from "./record-query";

export const grantEventQuery = recordQuery.extend({
  team: filterText.optional().describe("A team's id."),
  members: filterText.optional().describe("A team's id or name: the agents that are in it now."),
  tool: filterText.optional().describe("`source__name`."),
  action: z.enum(["added", "removed"]).optional(),
  effect: z.enum(Effect).optional(),
  route: z.enum(GrantRoute).optional(),
});

export const grantEventSchema = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  action: z.enum(["added", "removed"]),
  agentId: z.string(),
  agent: z.string().describe("Its name at the time."),
  teamId: z.string().nullable().describe("The team that the agent was in once the change was made."),
  tool: z.string(),
  effect: z.enum(Effect),
  route: z.enum(GrantRoute),
  cause: z.string(),
  pattern: z.string().nullable().describe("The grant that covers the tool, or did."),
  approvalId: z.string().nullable().describe("The request that a person approved."),
  actorId: z.string(),
  via: z.string(),
});

export type GrantEventView = z.output<typeof grantEventSchema>;

/** Each tool that an agent gained or lost, the newest first. */
export async function listGrantEvents(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<GrantEventView>> {
  const { agent, team, members, action, cursor, since, until, limit, ...filters } = parseInput(
    grantEventQuery,
    query,
  );
  const rows = await context.db.grantEvent.findMany({
    where: {
      ...filters,
      teamId: team,
      delta: action && (action === "added" ? 1 : -1),
      id: cursor ? { lt: BigInt(cursor) } : undefined,
      at: { gte: since, lt: until },
      ...(await visibleAgents(context, actor, agent, members)),
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, {
    cursor: ({ id }) => String(id),
    item: ({ id, at, delta, agentName, ...event }): GrantEventView => ({
      id: String(id),
      at: at.toISOString(),
      action: delta > 0 ? "added" : "removed",
      agent: agentName,
      ...event,
    }),
  });
}
