import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { type Page, toPage } from "@/lib/core/page";
import { recordQuery } from "./record-query";

const changeSubjects = [
  "agent",
  "grant",
  "team",
  "source",
  "tool",
  "policy",
  "user",
  "session",
  "channel",
  "limits",
  "masking",
  "run",
] as const;

export type ChangeSubject = (typeof changeSubjects)[number];

const changeQuery = recordQuery.extend({ subject: z.enum(changeSubjects).optional() });

export interface ChangeView {
  id: string;
  at: string;
  /** Such as `grant.added`: a subject and what happened to it. */
  kind: string;
  actorId: string | null;
  agentId: string | null;
  tool: string | null;
  data: Record<string, unknown>;
}

/** The records that are not a call's, newest first. Runs would drown the rest, so they are listed only when asked for. */
export async function listChanges(context: Context, actor: Actor, query: unknown): Promise<Page<ChangeView>> {
  return findChanges(context, actor, parseInput(changeQuery, query));
}

async function findChanges(
  context: Context,
  actor: Actor,
  { subject, agent, cursor, since, until, limit }: z.output<typeof changeQuery>,
): Promise<Page<ChangeView>> {
  authorize(actor, "see the audit log");
  const rows = await context.db.record.findMany({
    where: {
      traceId: null,
      kind: subject ? { startsWith: `${subject}.` } : { not: "run.started" },
      id: cursor ? { lt: BigInt(cursor) } : undefined,
      at: { gte: since, lt: until },
      ...(await visibleAgents(context, actor, agent)),
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows, limit, {
    cursor: (row) => String(row.id),
    item: ({ id, at, kind, actorId, agentId, tool, data }) => ({
      id: String(id),
      at: at.toISOString(),
      kind,
      actorId,
      agentId,
      tool,
      data: data as ChangeView["data"],
    }),
  });
}

export const grantEventSchema = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  action: z.enum(["added", "removed"]),
  pattern: z.string(),
  agentId: z.string().nullable().describe("Null for a change to a team's own grants."),
  agent: z.string().nullable(),
  teamId: z.string().optional(),
  actorId: z.string().nullable(),
  via: z.string(),
  cause: z.string(),
});

type GrantEvent = z.output<typeof grantEventSchema>;

export async function listGrantEvents(
  context: Context,
  actor: Actor,
  query: unknown,
): Promise<Page<GrantEvent>> {
  const filters = parseInput(recordQuery, query);
  const { items, next } = await findChanges(context, actor, { ...filters, subject: "grant" });
  const events = items.map(
    ({ id, at, kind, actorId, agentId, data }): GrantEvent => ({
      id,
      at,
      action: kind === "grant.added" ? "added" : "removed",
      agentId,
      agent: context.snapshots.latest.agents.get(agentId ?? "")?.name ?? null,
      actorId,
      ...(data as Pick<GrantEvent, "pattern" | "teamId" | "via" | "cause">),
    }),
  );
  return { items: events, next };
}
