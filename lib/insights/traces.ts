import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { HOUR } from "@/lib/core/clock";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import { type Page, toPage } from "@/lib/core/page";
import { Prisma, type Record as StoredRecord } from "@/lib/db/generated/client";
import type { CallDetails, CallEvent, TraceStatus } from "@/lib/records/entry";
import { readPayload } from "@/lib/records/payloads";
import { coverTrace } from "./drill-cover";
import { runCondition, traceCondition, traceQuery } from "./trace-filters";
import type { TraceDetail, TraceView } from "./trace-schemas";

const MODEL_CALL_LOST_AFTER = 2 * HOUR;

/** Matches the first record of each trace. */
export const OPENS_TRACE = Prisma.sql`status IS NOT NULL AND NOT EXISTS (
  SELECT FROM records AS earlier
  WHERE earlier.trace_id = records.trace_id AND earlier.id < records.id AND earlier.status IS NOT NULL OFFSET 0)`;

/** The most recently active first. */
export async function listTraces(context: Context, actor: Actor, query: unknown): Promise<Page<TraceView>> {
  const filters = parseInput(traceQuery, query);
  const where = await traceCondition(context, actor, filters);
  // Joined here: the client comes from the server's copy of Prisma, which takes Next's fragments for values.
  const latest = await context.db.$queryRaw<{ id: bigint; traceId: string }[]>(Prisma.sql`
    SELECT id, trace_id AS "traceId" FROM records WHERE ${where} ORDER BY id DESC LIMIT ${filters.limit + 1}`);

  const byTrace = await readRecords(context, latest);
  return toPage(latest, filters.limit, {
    cursor: (row) => String(row.id),
    item: (row) => summarize(context, byTrace.get(row.traceId) ?? []),
  });
}

/** The tool calls that a run began before this one, the latest first, as they stand now. */
export async function listEarlierTraces(
  context: Context,
  { callId, runId }: { callId: string; runId: string },
  limit: number,
): Promise<{ items: TraceView[]; hasMore: boolean }> {
  const firsts = await context.db.$queryRaw<{ traceId: string }[]>(Prisma.sql`
    SELECT trace_id AS "traceId" FROM records
    WHERE ${runCondition(runId)} AND kind LIKE 'call.%' AND ${OPENS_TRACE}
      AND id < (SELECT id FROM (SELECT id FROM records WHERE trace_id = ${callId} OFFSET 0) AS own ORDER BY id LIMIT 1)
    ORDER BY id DESC LIMIT ${limit + 1}`);
  const byTrace = await readRecords(context, firsts.slice(0, limit));
  const items = [...byTrace.values()].map((records) => summarize(context, records));
  return { items, hasMore: firsts.length > limit };
}

async function readRecords({ db }: Context, traces: { traceId: string }[]) {
  const byTrace = new Map<string | null, StoredRecord[]>(traces.map(({ traceId }) => [traceId, []]));
  const records = await db.record.findMany({
    where: { traceId: { in: traces.map(({ traceId }) => traceId) }, status: { not: null } },
    orderBy: { id: "asc" },
  });
  for (const record of records) byTrace.get(record.traceId)?.push(record);
  return byTrace;
}

export async function getTrace(context: Context, actor: Actor, id: string): Promise<TraceDetail> {
  const where = { traceId: id, ...(await visibleAgents(context, actor)) };
  const records = isId("call", id) ? await context.db.record.findMany({ where, orderBy: { id: "asc" } }) : [];
  if (records.length === 0) return coverTrace(context, id, (modelId) => getTrace(context, actor, modelId));

  const payloads = await Promise.all(
    records.map((record) => (record.status ? readPayload(context, record) : undefined)),
  );
  return {
    ...summarize(context, records),
    records: records.map(({ kind, status, at, actorId, chain, seq, hash, data }, position) => ({
      ...(data as CallDetails),
      payload: payloads[position],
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

export function summarize({ snapshots, clock }: Context, allRecords: StoredRecord[]): TraceView {
  const records = allRecords.filter((record) => record.status !== null);
  const [first, last] = [records[0], records.at(-1)];
  if (!first?.traceId || !first.agentId || !first.runId || !last) throw notFound("trace");

  const details = records.map((record) => record.data as CallDetails);
  const { entry, effect, verdict } = first.data as CallDetails;
  const steps = details.flatMap((detail) => Object.values(detail.steps ?? {}));
  const model = details[0]?.model && Object.assign({}, ...details.map((detail) => detail.model));
  // Nothing stands for a model call but its records, so one whose process died never gets its last.
  const isLost =
    model && last.status === "running" && clock.now() - last.at.getTime() > MODEL_CALL_LOST_AFTER;
  return {
    id: first.traceId,
    status: isLost ? "unknown" : (last.status as TraceStatus),
    agentId: first.agentId,
    agent: agentName(snapshots.latest.agents, first.agentId),
    runId: first.runId,
    tool: first.tool,
    model,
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
