import { z } from "zod";
import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import type { Transaction } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import type { Effect, GrantRoute } from "@/lib/db/generated/enums";
import { recordQuery } from "../../record-query";
import { ofAgents, type Scope } from "../scope";

/** A tool that was granted more recently has had no fair chance to be used. */
const GRACE = 7 * DAY;
const PER_PAGE = 50;

export const USAGE_STATES = ["used", "unused", "recent"] as const;
type UsageState = (typeof USAGE_STATES)[number];

export type Usage = Record<UsageState | "granted", number> & { agentId: string };

/** Each tool that an agent of the scope may call now, and whether it has in the range. */
export function grantedTools({ agentIds, since, now }: Scope): Prisma.Sql {
  return Prisma.sql`(
    SELECT *, CASE WHEN last_at >= ${new Date(since)} THEN 'used'
      WHEN since > ${new Date(now - GRACE)} THEN 'recent' ELSE 'unused' END AS state
    FROM granted_tools LEFT JOIN tool_uses USING (agent_id, tool) WHERE ${ofAgents(agentIds)}
  ) AS granted`;
}

export function readUsage(db: Transaction, scope: Scope): Promise<Usage[]> {
  const counts = USAGE_STATES.map((state) => `count(*) FILTER (WHERE state = '${state}')::int AS ${state}`);
  return db.$queryRaw(Prisma.sql`
    SELECT agent_id AS "agentId", count(*)::int AS granted, ${Prisma.raw(counts.join())}
    FROM ${grantedTools(scope)} GROUP BY agent_id`);
}

export interface GrantedTool {
  agentId: string;
  agent: string | null;
  tool: string;
  effect: Effect;
  route: GrantRoute;
  state: UsageState;
  since: Date;
  lastAt: Date | null;
}

const toolQuery = z.object({ state: z.enum(USAGE_STATES).optional(), cursor: recordQuery.shape.cursor });

/** The most dangerous first. */
export async function listGrantedTools({ db, snapshots }: Context, scope: Scope, query: unknown) {
  const { state, cursor = "0" } = parseInput(toolQuery, query);
  const rows = await db.$queryRaw<Omit<GrantedTool, "agent">[]>(Prisma.sql`
    SELECT agent_id AS "agentId", tool, effect::text, route::text, state, since, last_at AS "lastAt"
    FROM ${grantedTools(scope)} WHERE state = coalesce(${state ?? null}::text, state)
    ORDER BY granted.effect DESC, agent_id, tool LIMIT ${PER_PAGE + 1} OFFSET ${BigInt(cursor)}`);
  return {
    items: rows
      .slice(0, PER_PAGE)
      .map((row): GrantedTool => ({ ...row, agent: agentName(snapshots.latest.agents, row.agentId) })),
    next: rows.length > PER_PAGE ? String(Number(cursor) + PER_PAGE) : null,
  };
}
