import type { Context } from "@/lib/context";
import { timeOfId } from "@/lib/core/id-time";
import { Prisma } from "@/lib/db/generated/client";
import type { Verdict } from "@/lib/policy/rule";
import type { CallDetails, Excerpt } from "@/lib/records/entry";
import { readPayloads } from "@/lib/records/payloads";
import { type Answer, readAnswers } from "./answers";
import { readAhead } from "./read-ahead";

const RECORDS_PER_BATCH = 1000;

/** A call as its first record has it. */
export interface RecordedCall {
  id: string;
  /** When it arrived. */
  at: number;
  agentId: string;
  runId: string;
  /** Empty if the agent named a tool that does not exist. */
  tool: string;
  chain: string;
  seq: number;
  details: CallDetails & { verdict: Verdict; policyVersion: number };
  /** Set exactly if people were asked about it. */
  answer?: Answer;
  /** When it was let through to its source, if it was. */
  ranAt?: number;
  /** It failed in a way that may have given back what it spent. */
  mayBeRefunded?: boolean;
  /** Opens its payload, if that was fetched. */
  excerpt?(): Excerpt | undefined;
}

/** Milliseconds since the epoch. `until` is not included. */
export interface Range {
  since: number;
  until: number;
}

export interface Selection extends Range {
  /** Only the calls that people were asked about. */
  onlyHeld?: boolean;
  agentIds?: string[];
  /** Fetches whatever else the calls will need. */
  complete(calls: RecordedCall[]): Promise<void>;
}

type Row = [string, string, string, string, string | null, string, number, RecordedCall["details"]];

/** The calls of a range in the order of the log. One batch is fetched and one completed while a third is worked on. */
export function readHistory(
  context: Context,
  selection: Selection,
): AsyncGenerator<{ calls: RecordedCall[]; progress: number }> {
  async function* completed() {
    for await (const { text, progress } of readAhead(readBatches(context, selection))) {
      const calls = await toCalls(context, JSON.parse(text));
      await selection.complete(calls);
      yield { calls, progress };
    }
  }
  return readAhead(completed());
}

/** Each is its rows as one JSON text, since the driver takes several times as long over as many rows. */
async function* readBatches({ db }: Context, selection: Selection) {
  const [{ first, last }] = await db.$queryRaw<[{ first: number | null; last: number }]>(Prisma.sql`
    SELECT min(id)::float8 AS first, max(id)::float8 AS last
    FROM (SELECT id FROM records WHERE ${conditionOf(selection)} OFFSET 0) AS selected`);
  if (first === null) return;

  for (let reached = first - 1; reached < last; ) {
    const to = selection.onlyHeld ? last : Math.min(last, reached + RECORDS_PER_BATCH);
    const [{ text, count, lastId }] = await db.$queryRaw<
      [{ text: string | null; count: number; lastId: number }]
    >(Prisma.sql`
      SELECT json_agg(json_build_array(kind, trace_id, agent_id, run_id, tool, chain, seq, data) ORDER BY id)::text AS text,
        count(*)::int AS count, max(id)::float8 AS "lastId"
      FROM (
        SELECT * FROM records
        WHERE id BETWEEN ${reached + 1}::bigint AND ${to}::bigint AND ${conditionOf(selection)}
          AND data::text LIKE '%"verdict":"%'
        ORDER BY id LIMIT ${RECORDS_PER_BATCH}) AS batch`);
    reached = count === RECORDS_PER_BATCH ? lastId : to;
    yield { text: text ?? "[]", progress: (reached - first + 1) / (last - first + 1) };
  }
}

function conditionOf({ since, until, onlyHeld, agentIds }: Selection): Prisma.Sql {
  // The status lets PostgreSQL use the index of the few records that are not `done`.
  const kinds = onlyHeld
    ? Prisma.sql`status = 'pending' AND kind = 'call.held'`
    : Prisma.sql`status IS NOT NULL`;
  const agents = agentIds ? Prisma.sql`agent_id = ANY (${agentIds})` : Prisma.sql`true`;
  return Prisma.sql`at >= ${new Date(since)} AND at < ${new Date(until)} AND ${kinds} AND ${agents}`;
}

async function toCalls(context: Context, rows: Row[]): Promise<RecordedCall[]> {
  const heldIds = rows.filter(([kind]) => kind === "call.held").map(([, id]) => id);
  const answers = await readAnswers(context, heldIds);

  const calls: RecordedCall[] = [];
  for (const [kind, id, agentId, runId, tool, chain, seq, details] of rows) {
    const answer = kind === "call.held" ? answers.get(id) : undefined;
    // A held call is judged again when it is edited or approved. Only the agent's own request is replayed.
    const isFirst = kind === "call.held" ? answer?.approvalId === details.approvalId : kind !== "call.edited";
    if (!isFirst || !details.verdict || details.policyVersion === undefined) continue;
    const at = timeOfId(id);
    const ranAt = kind === "call.denied" ? undefined : answer ? answer.ranAt : at;
    calls.push({ id, at, agentId, runId, tool: tool ?? "", chain, seq, details, answer, ranAt });
  }
  return calls;
}

export async function fetchArguments(context: Context, calls: RecordedCall[]): Promise<void> {
  if (calls.length === 0) return;
  const payloadAt = await readPayloads(context, calls);
  for (const [position, call] of calls.entries()) call.excerpt = () => payloadAt(position)?.arguments;
}

/** A call gets back what it spent only if it never reached its source, which a tool's own error rules out. */
export async function fetchRefunds({ db }: Context, calls: RecordedCall[]): Promise<void> {
  if (calls.length === 0) return;
  const failed = await db.$queryRaw<{ id: string }[]>(Prisma.sql`
    SELECT trace_id AS id FROM records
    WHERE trace_id = ANY (${calls.map(({ id }) => id)}) AND kind = 'call.settled'
      AND status IN ('failed', 'denied') AND data::text NOT LIKE '%"code":"TOOL_ERROR"%'`);
  const ids = new Set(failed.map(({ id }) => id));
  for (const call of calls) call.mayBeRefunded = ids.has(call.id);
}
