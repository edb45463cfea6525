import { visibleAgents } from "@/lib/auth/visibility";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { firstIdAt, isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { agentName } from "@/lib/core/no-agent";
import { filterText } from "@/lib/core/page";
import type { Transaction } from "@/lib/db/client";
import { Prisma, type Record as StoredRecord } from "@/lib/db/generated/client";
import type { CallDetails, CallEvent, FlowDetails } from "@/lib/records/entry";
import { recordQuery } from "./record-query";
import { runCondition } from "./trace-filters";
import type { TraceView } from "./trace-schemas";
import { OPENS_TRACE, summarize } from "./traces";

const CALLS_A_PAGE = 50;

const runQuery = recordQuery.pick({ since: true, until: true }).extend({
  cursor: filterText
    .regex(/^(before|after|around)-call_[0-9a-z]{21}$/, "must come from a link on this page")
    .optional(),
});

const DECISIONS: CallEvent[] = [
  "call.held",
  "call.edited",
  "call.voted",
  "call.escalated",
  "call.approved",
  "call.rejected",
  "call.expired",
  "call.cancelled",
];

export interface RunCall extends TraceView {
  decisions: { kind: CallEvent; at: string; actorId: string | null; approvalId?: string }[];
  /** The reads whose data it carried, or that it came soon after. */
  from: FlowDetails["from"];
  masked: number;
  hasPlanted: boolean;
}

export interface RunView {
  id: string;
  agentId: string;
  agent: string | null;
  /** In the order in which they were first recorded. */
  calls: RunCall[];
  /** Cursors to the neighbouring pages. */
  earlier: string | null;
  later: string | null;
}

/** Record ids, from `from` up to but without `to`. */
interface Span {
  from?: bigint;
  to?: bigint;
}

/** One page of a run: its latest calls, or those at a time or beside a call. It never reads more than that page. */
export async function getRun(context: Context, actor: Actor, id: string, query: unknown): Promise<RunView> {
  const { db, snapshots } = context;
  const { since, until, cursor } = parseInput(runQuery, query);
  const agentId = await findAgentOf(context, actor, id);

  const [from, to] = await Promise.all([since, until].map((time) => time && firstRecordAt(db, time)));
  const [side, callId] = cursor?.split("-") ?? [];
  const anchor = callId === undefined ? undefined : await firstRecordOf(db, callId);
  // The page is the calls just before this record, and those from it on.
  const seam = anchor === undefined ? (from ?? to) : side === "after" ? anchor + 1n : anchor;
  const share = anchor === undefined ? (from ? 0 : 1) : { before: 1, after: 0, around: 0.5 }[side ?? ""];
  const wantedBefore = CALLS_A_PAGE * (share ?? 1);
  const wantedAfter = CALLS_A_PAGE - wantedBefore;

  const [before, after] = await Promise.all([
    findCalls(db, id, { from, to: seam }, "DESC", wantedBefore + 1),
    seam === undefined ? [] : findCalls(db, id, { from: seam, to }, "ASC", wantedAfter + 1),
  ]);
  const ids = [...before.slice(0, wantedBefore).reverse(), ...after.slice(0, wantedAfter)];
  return {
    id,
    agentId,
    agent: agentName(snapshots.latest.agents, agentId),
    calls: await readCalls(context, ids),
    earlier: before.length > wantedBefore && ids.length > 0 ? `before-${ids[0]}` : null,
    later: after.length > wantedAfter && ids.length > 0 ? `after-${ids.at(-1)}` : null,
  };
}

async function findAgentOf(context: Context, actor: Actor, runId: string): Promise<string> {
  if (!/^[\w-]{1,100}$/.test(runId)) throw notFound("run");
  const [record] = await context.db.$queryRaw<{ agentId: string }[]>(Prisma.sql`
    SELECT agent_id AS "agentId" FROM records
    WHERE ${isId("run", runId) ? runCondition(runId) : Prisma.sql`agent_id = ${runId}`}
    ORDER BY id DESC LIMIT 1`);
  const visible = (await visibleAgents(context, actor)).agentId?.in;
  if (!record || visible?.includes(record.agentId) === false) throw notFound("run");
  return record.agentId;
}

/** Calls' ids sort by time, so their index turns a time into a place in the log. */
async function firstRecordAt(db: Transaction, time: Date): Promise<bigint> {
  const [next] = await db.$queryRaw<{ traceId: string }[]>`
    SELECT trace_id AS "traceId" FROM records WHERE trace_id >= ${firstIdAt("call", time.getTime())}
    ORDER BY trace_id LIMIT 1`;
  return (next && (await firstRecordOf(db, next.traceId))) ?? 2n ** 62n;
}

async function firstRecordOf(db: Transaction, callId: string): Promise<bigint | undefined> {
  const [first] = await db.$queryRaw<{ id: bigint }[]>`
    SELECT id FROM (SELECT id FROM records WHERE trace_id = ${callId} OFFSET 0) AS own ORDER BY id LIMIT 1`;
  return first?.id;
}

async function findCalls(db: Transaction, runId: string, span: Span, order: "ASC" | "DESC", limit: number) {
  const firsts = await db.$queryRaw<{ traceId: string }[]>(Prisma.sql`
    SELECT trace_id AS "traceId" FROM records
    WHERE ${runCondition(runId)} AND ${OPENS_TRACE}
      ${span.from === undefined ? Prisma.empty : Prisma.sql`AND id >= ${span.from}`}
      ${span.to === undefined ? Prisma.empty : Prisma.sql`AND id < ${span.to}`}
    ORDER BY id ${Prisma.raw(order)} LIMIT ${limit}`);
  return firsts.map(({ traceId }) => traceId);
}

async function readCalls(context: Context, ids: string[]): Promise<RunCall[]> {
  const records = await context.db.record.findMany({
    where: { traceId: { in: ids }, OR: [{ status: { not: null } }, { kind: { in: DECISIONS } }] },
    orderBy: { id: "asc" },
  });
  return ids.flatMap((id) => {
    const own = records.filter(({ traceId }) => traceId === id);
    return own.length > 0 ? toCall(context, own) : [];
  });
}

function toCall(context: Context, records: StoredRecord[]): RunCall {
  const details = records.map(({ data }) => data as CallDetails);
  const { masked = {}, planted } = details.findLast(({ inspection }) => inspection)?.inspection ?? {};
  return {
    ...summarize(context, records),
    decisions: records
      .filter(({ kind }) => DECISIONS.includes(kind as CallEvent))
      .map(({ kind, at, actorId, data }) => ({
        kind: kind as CallEvent,
        at: at.toISOString(),
        actorId,
        approvalId: (data as CallDetails).approvalId,
      })),
    from: details.findLast(({ flow }) => flow)?.flow?.from ?? [],
    masked: Object.values(masked).reduce((sum, count) => sum + count, 0),
    hasPlanted: planted !== undefined,
  };
}
