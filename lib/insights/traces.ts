import { z } from "zod";
import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { type Page, toPage } from "@/lib/core/page";
import { Prisma, type Record as StoredRecord } from "@/lib/db/generated/client";
import { type CallDetails, type CallEvent, type TraceStatus, traceStatuses } from "@/lib/records/entry";
import { recordQuery } from "./record-query";

export const traceQuery = recordQuery.extend({
  status: z.enum(traceStatuses).optional(),
  tool: z.string().optional(),
  q: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe("A call's or run's id, or part of a tool's or agent's name."),
});

export const traceSchema = z.object({
  id: z.string(),
  status: z.enum(traceStatuses),
  agentId: z.string(),
  agent: z.string().nullable().describe("Its name; null once it has been removed."),
  runId: z.string(),
  tool: z.string().nullable().describe("Null when the agent named a tool that does not exist."),
  entry: z.string().optional(),
  effect: z.string().optional(),
  verdict: z.string().optional(),
  code: z.string().optional(),
  approvalId: z.string().optional(),
  startedAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
  micros: z.number().describe("The time of all its steps, without the wait for a person."),
});

export type TraceView = z.output<typeof traceSchema>;

export interface TraceRecord extends CallDetails {
  kind: CallEvent;
  status: TraceStatus | null;
  at: string;
  actorId: string | null;
  chain: string;
  seq: number;
  hash: string;
}

export interface TraceDetail extends TraceView {
  records: TraceRecord[];
}

/** The most recently active first. */
export async function listTraces(context: Context, actor: Actor, query: unknown): Promise<Page<TraceView>> {
  const filters = parseInput(traceQuery, query);
  const where = Prisma.join(await conditions(context, actor, filters), " AND ");
  // Joined here: the client comes from the server's copy of Prisma, which takes Next's fragments for values.
  const latest = await context.db.$queryRaw<{ id: bigint; traceId: string }[]>(Prisma.sql`
    SELECT id, trace_id AS "traceId" FROM records
    WHERE ${where} AND NOT EXISTS (
      SELECT FROM records AS later
      WHERE later.trace_id = records.trace_id AND later.id > records.id AND later.status IS NOT NULL OFFSET 0)
    ORDER BY id DESC LIMIT ${filters.limit + 1}`);

  const byTrace = new Map<string | null, StoredRecord[]>(latest.map(({ traceId }) => [traceId, []]));
  const records = await context.db.record.findMany({
    where: { traceId: { in: latest.map(({ traceId }) => traceId) }, status: { not: null } },
    orderBy: { id: "asc" },
  });
  for (const record of records) byTrace.get(record.traceId)?.push(record);

  return toPage(latest, filters.limit, {
    cursor: (row) => String(row.id),
    item: (row) => summarize(context, byTrace.get(row.traceId) ?? []),
  });
}

export async function getTrace(context: Context, actor: Actor, id: string): Promise<TraceDetail> {
  const where = { traceId: id, ...(await visibleAgents(context, actor)) };
  const records = isId("call", id) ? await context.db.record.findMany({ where, orderBy: { id: "asc" } }) : [];
  if (records.length === 0) throw notFound("trace");

  return {
    ...summarize(context, records),
    records: records.map(({ kind, status, at, actorId, chain, seq, hash, data }) => ({
      ...(data as CallDetails),
      kind: kind as CallEvent,
      status: status as TraceStatus | null,
      at: at.toISOString(),
      actorId,
      chain,
      seq,
      hash,
    })),
  };
}

async function conditions(context: Context, actor: Actor, filters: z.output<typeof traceQuery>) {
  const { status, tool, agent, q, cursor, since, until } = filters;
  const agentIds = (await visibleAgents(context, actor, agent)).agentId?.in;
  return [
    Prisma.sql`status IS NOT NULL`,
    status && Prisma.sql`status = ${status}`,
    tool && Prisma.sql`tool = ${tool}`,
    agentIds && oneOf("agent_id", agentIds),
    cursor && Prisma.sql`id < ${BigInt(cursor)}`,
    since && Prisma.sql`at >= ${since}`,
    until && Prisma.sql`at < ${until}`,
    q && searchCondition(context, q),
  ].filter((condition) => typeof condition === "object");
}

/** Names are matched in memory, so that the log is only ever searched by exact values. */
function searchCondition({ snapshots }: Context, text: string): Prisma.Sql {
  if (isId("call", text)) return Prisma.sql`trace_id = ${text}`;
  if (isId("run", text)) return Prisma.sql`run_id = ${text}`;

  const matches = (name: string) => name.toLowerCase().includes(text.toLowerCase());
  const tools = snapshots.latest.tools.map((tool) => tool.exposedName).filter(matches);
  const agents = [...snapshots.latest.agents.values()]
    .filter(({ name }) => matches(name))
    .map(({ id }) => id);
  return Prisma.sql`(${oneOf("tool", [text, ...tools])} OR ${oneOf("agent_id", agents)})`;
}

/** With a single value the index also gives the order, which it does not for a list. */
function oneOf(column: "tool" | "agent_id", values: string[]): Prisma.Sql {
  if (values.length === 0) return Prisma.sql`false`;
  const name = Prisma.raw(column);
  return values.length === 1 ? Prisma.sql`${name} = ${values[0]}` : Prisma.sql`${name} = ANY (${values})`;
}

function summarize({ snapshots }: Context, allRecords: StoredRecord[]): TraceView {
  const records = allRecords.filter((record) => record.status !== null);
  const [first, last] = [records[0], records.at(-1)];
  if (!first?.traceId || !first.agentId || !first.runId || !last) throw notFound("trace");

  const details = records.map((record) => record.data as CallDetails);
  const { entry, effect, verdict } = first.data as CallDetails;
  const steps = details.flatMap((detail) => Object.values(detail.steps ?? {}));
  return {
    id: first.traceId,
    status: last.status as TraceStatus,
    agentId: first.agentId,
    agent: snapshots.latest.agents.get(first.agentId)?.name ?? null,
    runId: first.runId,
    tool: first.tool,
    entry,
    effect,
    verdict,
    code: (last.data as CallDetails).code,
    approvalId: details.findLast((detail) => detail.approvalId)?.approvalId,
    startedAt: first.at.toISOString(),
    updatedAt: last.at.toISOString(),
    micros: steps.reduce((sum, step) => sum + step.micros, 0),
  };
}
