import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import { Prisma } from "@/lib/db/generated/client";
import { ofAgents, type Scope } from "../scope";

/** The requests that count. Every figure and alert reads approvals through this, and through nothing else. */
export const PROMPTS = Prisma.sql`(
  SELECT approvals.id, approvals.created_at, approvals.status, agent_id, tool, expires_at,
    CASE WHEN approvals.status <> 'pending' THEN coalesce(decided_at, ended_at) END AS settled_at
  FROM approvals JOIN held_calls ON held_calls.id = call_id WHERE drill IS NULL
) AS prompts`;

const EXPIRING_WITHIN = 10 * MINUTE;

export const OUTCOMES = ["approved", "rejected", "expired", "cancelled", "pending"] as const;

export type PromptCounts = Record<(typeof OUTCOMES)[number] | "backlog", number>;

/** For each period: the requests that were opened in it by how they stand now, and how many waited at its end. */
export async function countPrompts(
  { db }: Context,
  { periods, since, agentIds }: Scope,
): Promise<PromptCounts[]> {
  const starts = Prisma.sql`${periods.map((period) => new Date(period.since).toISOString())}::timestamptz[]`;
  const groups = await db.$queryRaw<
    { status: (typeof OUTCOMES)[number]; opened: number; settled: number | null; count: number }[]
  >(Prisma.sql`
    SELECT status::text, width_bucket(created_at, ${starts}) - 1 AS opened,
      width_bucket(settled_at, ${starts}) - 1 AS settled, count(*)::int
    FROM ${PROMPTS} WHERE ${ofAgents(agentIds)} AND (status = 'pending' OR settled_at >= ${new Date(since)})
    GROUP BY 1, 2, 3`);

  return periods.map((_, position) => {
    const counts = { approved: 0, rejected: 0, expired: 0, cancelled: 0, pending: 0, backlog: 0 };
    for (const { status, opened, settled, count } of groups) {
      if (opened === position) counts[status] += count;
      if (opened <= position && (settled === null || settled > position)) counts.backlog += count;
    }
    return counts;
  });
}

export interface Backlog {
  waiting: number;
  /** Within ten minutes. */
  expiring: number;
  oldestAt: Date | null;
}

export async function readBacklog({ db }: Context, { agentIds, now }: Scope): Promise<Backlog> {
  const [backlog] = await db.$queryRaw<[Backlog]>(Prisma.sql`
    SELECT count(*)::int AS waiting, min(created_at) AS "oldestAt",
      count(*) FILTER (WHERE expires_at <= ${new Date(now + EXPIRING_WITHIN)})::int AS expiring
    FROM ${PROMPTS} WHERE status = 'pending' AND ${ofAgents(agentIds)}`);
  return backlog;
}
