import type { Context } from "@/lib/context";
import { Prisma } from "@/lib/db/generated/client";
import type { Effect, GrantRoute } from "@/lib/db/generated/enums";
import type { Period } from "../calendar";
import { ofAgents } from "../scope";

/** What an agent gets within a day of its first tool is its set-up, and no sign of growth. */
export const GRANT_EVENTS = Prisma.sql`(
  SELECT grant_events.*, first_at, at < first_at + interval '24 hours' AS is_set_up
  FROM grant_events JOIN (SELECT agent_id, min(at) AS first_at FROM grant_events GROUP BY agent_id) AS firsts USING (agent_id)
) AS events`;

/** Grant events that are alike. */
export interface Move {
  agentId: string;
  agentName: string;
  /** The start of their day, or 0 if that is before the first. */
  day: number;
  effect: Effect;
  route: GrantRoute;
  isSetUp: boolean;
  /** Below zero for removals. */
  tools: number;
}

/** The whole history, the oldest first. */
export async function readMoves(
  { db }: Context,
  days: Period[],
  agentIds: string[] | undefined,
): Promise<Move[]> {
  const starts = days.map(({ since }) => new Date(since).toISOString());
  const moves = await db.$queryRaw<Move[]>(Prisma.sql`
    SELECT agent_id AS "agentId", agent_name AS "agentName", width_bucket(at, ${starts}::timestamptz[]) AS day,
      effect::text, route::text, is_set_up AS "isSetUp", sum(delta)::int AS tools
    FROM ${GRANT_EVENTS} WHERE ${ofAgents(agentIds)}
    GROUP BY agent_id, agent_name, day, events.effect, events.route, is_set_up, delta ORDER BY day`);
  return moves.map((move) => ({ ...move, day: days[move.day - 1]?.since ?? 0 }));
}
