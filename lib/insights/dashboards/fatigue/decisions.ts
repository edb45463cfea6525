import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import { MINUTE, SECOND } from "@/lib/core/clock";
import type { Transaction } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import { ofAgents, type Scope } from "../scope";
import { PROMPTS } from "./prompts";

export const RUBBER_STAMP_UNDER = 3 * SECOND;

/** A longer pause ends a sitting. */
const SITTING_GAP = 10 * MINUTE;

/** `card` is a single decision in the console. Only that has a looking time. */
export type Way = "card" | "bulk" | "chat" | "api";

/** One person's vote on one request. */
export interface Decision {
  approvalId: string;
  personId: string;
  agentId: string;
  at: number;
  approved: boolean;
  way: Way;
  waitedMs: number;
  lookedMs: number | null;
  isRubberStamp: boolean;
  /** Its place in the person's sitting, from 1. Null for one made in bulk or through the API. */
  place: number | null;
  /** How many single approvals the person has now made since their last rejection. */
  streak: number;
}

type Vote = [string, string, string, number, boolean, Way, number, number | null];

/** The oldest first. Sittings and streaks run across all the agents that the viewer may see, whatever the filters. */
export async function decisionsIn(context: Context, { actor, since, agentIds }: Scope): Promise<Decision[]> {
  const visible = (await visibleAgents(context, actor)).agentId?.in;
  const decisions = await readDecisions(context.db, since, visible);
  const chosen = agentIds && new Set(agentIds);
  return chosen ? decisions.filter(({ agentId }) => chosen.has(agentId)) : decisions;
}

export async function readDecisions(
  db: Transaction,
  since: number,
  agentIds?: string[],
): Promise<Decision[]> {
  // One text, since the driver takes several times as long over as many rows.
  const [{ votes }] = await db.$queryRaw<[{ votes: string | null }]>(Prisma.sql`
    SELECT json_agg(json_build_array(
      approval_id, voter_id, agent_id, (date_part('epoch', at) * 1000)::bigint, decision = 'approve',
      CASE WHEN channel <> 'console' THEN channel::text WHEN in_bulk THEN 'bulk' ELSE 'card' END,
      (date_part('epoch', at - created_at) * 1000)::bigint, looked_ms))::text AS votes
    FROM votes JOIN ${PROMPTS} ON prompts.id = approval_id
    WHERE at >= ${new Date(since)} AND ${ofAgents(agentIds)}`);
  const inOrder = (JSON.parse(votes ?? "[]") as Vote[]).sort((a, b) => a[3] - b[3]);

  const people = new Map<string, { lastAt: number; place: number; streak: number }>();
  return inOrder.map(([approvalId, personId, agentId, at, approved, way, waitedMs, reportedMs]) => {
    const person = people.get(personId) ?? { lastAt: 0, place: 0, streak: 0 };
    people.set(personId, person);
    const isSingle = way === "card" || way === "chat";
    if (at - person.lastAt > SITTING_GAP) person.place = 0;
    person.lastAt = at;
    person.place += Number(isSingle);
    person.streak = approved ? person.streak + Number(isSingle) : 0;

    const lookedMs = way === "card" ? reportedMs : null;
    const isRubberStamp = approved && lookedMs !== null && lookedMs < RUBBER_STAMP_UNDER;
    const place = isSingle ? person.place : null;
    const { streak } = person;
    return {
      approvalId,
      personId,
      agentId,
      at,
      approved,
      way,
      waitedMs,
      lookedMs,
      isRubberStamp,
      place,
      streak,
    };
  });
}
