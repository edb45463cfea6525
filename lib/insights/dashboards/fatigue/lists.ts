import { z } from "zod";
import { nameActors } from "@/lib/auth/users";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import { filterText, pageQuery, toPage } from "@/lib/core/page";
import { Prisma } from "@/lib/db/generated/client";
import { recordQuery } from "../../record-query";
import { ofAgents, type Scope } from "../scope";
import { type Cut, kinds, lookingTimes, stages } from "./cuts";
import { decisionsIn } from "./decisions";
import { OUTCOMES, PROMPTS } from "./prompts";

const PER_PAGE = 50;

const cutFrom = (cuts: Record<string, Cut>) =>
  z
    .enum(Object.keys(cuts))
    .transform((key) => cuts[key])
    .optional();

const { since, until, agent, cursor } = recordQuery.shape;

const decisionQuery = z.object({
  since,
  until,
  cursor,
  person: filterText.optional(),
  hour: z.coerce.number().int().min(0).max(23).optional(),
  kind: cutFrom(kinds),
  stage: cutFrom(stages),
  looked: cutFrom(lookingTimes),
});

const promptQuery = z.object({
  since,
  until,
  agent,
  team: filterText.optional(),
  cursor: pageQuery.shape.cursor,
  status: z.enum([...OUTCOMES, "backlog"]).optional(),
});

/** The decisions behind a figure, the latest first. */
export async function listDecisions(context: Context, scope: Scope, query: unknown) {
  const { since, until, cursor, person, hour, kind, stage, looked } = parseInput(decisionQuery, query);
  const all = await decisionsIn(context, scope);
  const matching = all.filter(
    (decision) =>
      (!person || decision.personId === person) &&
      (!since || decision.at >= since.getTime()) &&
      (!until || decision.at < until.getTime()) &&
      (hour === undefined || scope.calendar.hourOfDay(decision.at) === hour) &&
      [kind, stage, looked].every((cut) => cut?.holds(decision) ?? true),
  );
  // The cursor counts from the oldest, so that new decisions do not shift later pages.
  const end = Math.min(Number(cursor ?? Infinity), matching.length);
  const shown = matching.slice(Math.max(0, end - PER_PAGE), end).reverse();

  const personIds = [...new Set(all.map(({ personId }) => personId))];
  const nameOf = await nameActors(context, personIds);
  const tools = await context.db.$queryRaw<{ id: string; tool: string }[]>(Prisma.sql`
    SELECT id, tool FROM ${PROMPTS} WHERE id = ANY (${shown.map(({ approvalId }) => approvalId)}::text[])`);
  return {
    total: matching.length,
    next: end > PER_PAGE ? String(end - PER_PAGE) : null,
    people: personIds.map((id) => ({ id, name: nameOf(id) })),
    items: shown.map((decision) => ({
      ...decision,
      person: nameOf(decision.personId),
      agent: agentName(context.snapshots.latest.agents, decision.agentId),
      tool: tools.find(({ id }) => id === decision.approvalId)?.tool,
    })),
  };
}

export type ListedDecision = Awaited<ReturnType<typeof listDecisions>>["items"][number];

interface Prompt {
  id: string;
  status: (typeof OUTCOMES)[number];
  agentId: string;
  tool: string;
  createdAt: Date;
  settledAt: Date | null;
}

export type ListedPrompt = Prompt & { agent: string | null };

/** The requests behind a figure, the latest first. `backlog` is those that were waiting at `until`. */
export async function listPrompts(context: Context, actor: Actor, query: unknown) {
  const filters = parseInput(promptQuery, query);
  const { since = new Date(0), until = new Date(context.clock.now() + 1), status, cursor } = filters;
  const agentIds = (await visibleAgents(context, actor, filters.agent, filters.team)).agentId?.in;
  const conditions = [
    ofAgents(agentIds),
    Prisma.sql`created_at < ${until}`,
    status === "backlog"
      ? Prisma.sql`(settled_at IS NULL OR settled_at >= ${until})`
      : Prisma.sql`created_at >= ${since} AND (${status ?? null}::text IS NULL OR status::text = ${status ?? null})`,
    cursor ? Prisma.sql`id < ${cursor}` : Prisma.sql`true`,
  ];
  const rows = await context.db.$queryRaw<Prompt[]>(Prisma.sql`
    SELECT id, status::text, agent_id AS "agentId", tool, created_at AS "createdAt", settled_at AS "settledAt"
    FROM ${PROMPTS} WHERE ${Prisma.join(conditions, " AND ")} ORDER BY id DESC LIMIT ${PER_PAGE + 1}`);
  return toPage(rows, PER_PAGE, {
    cursor: ({ id }) => id,
    item: (row): ListedPrompt => ({ ...row, agent: agentName(context.snapshots.latest.agents, row.agentId) }),
  });
}
