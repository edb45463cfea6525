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
  "sso",
  "channel",
  "limits",
  "masking",
  "payload",
  "capture",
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
  const { subject, agent, cursor, since, until, limit } = parseInput(changeQuery, query);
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
