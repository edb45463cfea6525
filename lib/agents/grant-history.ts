import { z } from "zod";
import { nameActors } from "@/lib/auth/users";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { type Page, pageQuery, toPage } from "@/lib/core/page";
import type { Prisma } from "@/lib/db/generated/client";
import type { GrantCause, Holder } from "./grants";
import { checkHolder } from "./whitelist-views";

export interface GrantChange {
  id: string;
  at: Date;
  added: boolean;
  pattern: string;
  /** `team edited` is an edit to the whitelist of the team that the agent was in at the time. */
  cause: GrantCause | "team edited";
  by: string;
}

const historyQuery = pageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,18}$/, "must be the `next` of an earlier page")
    .optional(),
});

/** Everything that changed this whitelist, newest first. */
export async function listGrantHistory(
  context: Context,
  actor: Actor,
  holder: Holder,
  query: unknown = {},
): Promise<Page<GrantChange>> {
  await checkHolder(context, actor, holder);
  const { cursor, limit } = parseInput(historyQuery, query);
  const rows = await context.db.record.findMany({
    where: {
      traceId: null,
      kind: { in: ["grant.added", "grant.removed"] },
      id: cursor ? { lt: BigInt(cursor) } : undefined,
      OR:
        "teamId" in holder
          ? [ofTeam(holder.teamId)]
          : [holder, ...(await memberships(context, holder.agentId))],
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });

  const nameOf = await nameActors(
    context,
    rows.map(({ actorId }) => actorId),
  );
  return toPage(rows, limit, {
    cursor: ({ id }) => String(id),
    item({ id, at, kind, actorId, agentId, data }) {
      const { pattern, cause } = data as { pattern: string; cause: GrantCause };
      const throughTeam = "agentId" in holder && agentId === null && cause === "edited";
      return {
        id: String(id),
        at,
        added: kind === "grant.added",
        pattern,
        cause: throughTeam ? "team edited" : cause,
        by: nameOf(actorId ?? ""),
      };
    },
  });
}

function ofTeam(teamId: string): Prisma.RecordWhereInput {
  return { agentId: null, data: { path: ["teamId"], equals: teamId } };
}

/** Matches the records of each of the agent's teams, for as long as it was a member. */
async function memberships({ db }: Context, agentId: string): Promise<Prisma.RecordWhereInput[]> {
  const records = await db.record.findMany({
    where: { agentId, traceId: null, kind: { in: ["agent.created", "agent.updated"] } },
    orderBy: { id: "asc" },
  });
  const moves = records.flatMap(({ id, data }) => {
    const fields = data as { teamId?: string | null; after?: { teamId?: string | null } };
    const { teamId } = fields.after ?? fields;
    return teamId === undefined ? [] : [{ id, teamId }];
  });
  return moves.flatMap(({ id, teamId }, index) =>
    teamId ? [{ ...ofTeam(teamId), id: { gt: id, lt: moves[index + 1]?.id } }] : [],
  );
}
