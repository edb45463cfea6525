import type { Sealed } from "@/lib/crypto/cipher";
import type { CallEntry, Entry } from "./entry";

const BATCH = `
  json_to_recordset($1::json) AS batch(
    chain text, seq int, at numeric, kind text, actor_id text, trace_id text, agent_id text,
    run_id text, tool text, status text, data json, hash text, opens text, closes boolean)`;

const insertRecords = (rows: string) => `
  INSERT INTO records (chain, seq, at, kind, actor_id, trace_id, agent_id, run_id, tool, status, data, hash)
  SELECT chain, seq, to_timestamp(at / 1000), kind, actor_id, trace_id, agent_id, run_id, tool, status, data, hash
  FROM ${rows}`;

/** What else a commit may write. Each takes the placeholders of its values. */
const COMPANIONS = {
  dispatches: ([processId]: string[]) => `
    batch AS (SELECT * FROM ${BATCH}),
    opened AS (
      INSERT INTO dispatches (call_id, agent_id, run_id, tool, arguments_digest, process_id)
      SELECT trace_id, agent_id, run_id, tool, opens, ${processId} FROM batch WHERE opens IS NOT NULL),
    closed AS (
      DELETE FROM dispatches WHERE call_id = ANY (ARRAY(SELECT trace_id FROM batch WHERE closes)))`,

  cleared: ([clearances]: string[]) => `
    cleared AS (
      INSERT INTO clearances
        (call_id, reference, agent_id, run_id, tool, effect, zone, content, was_held, sealed_restorations, expires_at)
      SELECT "traceId", reference, "agentId", "runId", tool, effect, zone, content, "wasHeld",
        decode("sealedRestorations", 'base64'), to_timestamp("expiresAt" / 1000)
      FROM json_to_recordset(${clearances}::json) AS clearance(
        "traceId" text, reference text, "agentId" text, "runId" text, tool text, effect "Effect", zone "Zone",
        content "Content", "wasHeld" boolean, "sealedRestorations" text, "expiresAt" numeric))`,

  reported: ([callIds]: string[]) => `
    reported AS (DELETE FROM clearances WHERE call_id = ANY (${callIds}::text[]))`,

  payloads: ([chain, lastSeq, at, sealed]: string[]) => `
    payloads AS (
      INSERT INTO payload_batches (chain, last_seq, at, sealed)
      VALUES (${chain}, ${lastSeq}::int, to_timestamp(${at}::numeric / 1000), ${sealed}))`,

  // The sealed parts travel as one binary value, which spares both sides encoding them.
  reads: ([reads, sealed]: string[]) => `
    reads AS (
      INSERT INTO flow_reads
        (run_id, call_id, tool, source_id, confidential, opens_window, overflowed, sealed, written_by, at, expires_at)
      SELECT "runId", "traceId", tool, "sourceId", confidential, "opensWindow", overflowed,
        substring(${sealed}::bytea FROM start + 1 FOR bytes), pg_current_xact_id()::text::bigint,
        to_timestamp(at / 1000), to_timestamp("expiresAt" / 1000)
      FROM json_to_recordset(${reads}::json) AS read(
        "runId" text, "traceId" text, tool text, "sourceId" text, confidential boolean, "opensWindow" boolean,
        overflowed boolean, start int, bytes int, at numeric, "expiresAt" numeric))`,
};

type Value = string | string[] | number | Uint8Array;

export interface Statement {
  name: string;
  text: string;
  values: Value[];
}

export interface Commit {
  entries: Entry[];
  /** The entries as their chain linked them. */
  rows: string[];
  processId: string;
  payloads?: { chain: string; lastSeq: number; at: number; sealed: Sealed };
}

/** One statement for any number of records, and for all that must be durable with them. */
export function insertStatement({ entries, rows, processId, payloads }: Commit): Statement {
  const values: Value[] = [`[${rows.join(",")}]`];
  const parts = new Map<string, string>();
  function add(name: keyof typeof COMPANIONS, own: Value[]): void {
    parts.set(name, COMPANIONS[name](own.map((value) => `$${values.push(value)}`)));
  }

  const calls = entries as Partial<CallEntry>[];
  if (calls.some((entry) => entry.opensDispatch || entry.closesDispatch)) add("dispatches", [processId]);
  if (calls.some((entry) => entry.opensClearance)) add("cleared", [clearancesOf(calls)]);
  const reported = calls.filter((entry) => entry.closesClearance);
  if (reported.length > 0) add("reported", [reported.map(({ traceId }) => String(traceId))]);
  if (payloads) add("payloads", [payloads.chain, payloads.lastSeq, payloads.at, payloads.sealed]);
  if (calls.some((entry) => entry.read)) add("reads", readValues(calls));

  const companions = parts.size > 0 ? `WITH ${[...parts.values()].join(",")}` : "";
  return {
    name: ["records", ...parts.keys()].join("+"),
    text: companions + insertRecords(parts.has("dispatches") ? "batch" : BATCH),
    values,
  };
}

function clearancesOf(entries: Partial<CallEntry>[]): string {
  const clearances = entries.flatMap(({ opensClearance, traceId, agentId, runId, tool }) =>
    opensClearance ? { traceId, agentId, runId, tool, ...opensClearance } : [],
  );
  return JSON.stringify(clearances);
}

function readValues(entries: Partial<CallEntry>[]): Value[] {
  const sealedParts: Uint8Array[] = [];
  let end = 0;
  const reads = entries.flatMap(({ read, runId, traceId, tool }) => {
    if (!read) return [];
    const { sealed, ...columns } = read;
    if (!sealed) return { runId, traceId, tool, ...columns };
    sealedParts.push(sealed);
    end += sealed.length;
    return { runId, traceId, tool, start: end - sealed.length, bytes: sealed.length, ...columns };
  });
  return [JSON.stringify(reads), Buffer.concat(sealedParts)];
}
