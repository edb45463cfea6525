import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import { headText, type RecordHead, recordHash } from "@/lib/records/chain";
import { isLasting, type LogRecord, type Mark, markAfter } from "./mark";

/** Small, since calls wait while a page is hashed. */
const PAGE_SIZE = 250;
const LAST_SEQ = 2 ** 31 - 1;

/** Before any `seq` that a row can have, so that a forged one is read too. */
export const BEFORE_ALL = -LAST_SEQ - 2;

export interface Log {
  db: Transaction;
  keys: Keys;
}

export interface StoredRecord extends LogRecord {
  at: number;
  kind: string;
  head: string;
  data: string;
}

type Row = RecordHead & { data: string; hash: string };

/** The last `seq` of each chain. It costs one probe of the index for each. */
export async function findChainEnds(db: Transaction): Promise<Map<string, number>> {
  const ends = await db.$queryRaw<{ chain: string; seq: number }[]>`
    WITH RECURSIVE ends AS (
      (SELECT chain, seq FROM records ORDER BY chain DESC, seq DESC LIMIT 1)
      UNION ALL
      SELECT next.* FROM ends, LATERAL (
        SELECT chain, seq FROM records WHERE chain < ends.chain ORDER BY chain DESC, seq DESC LIMIT 1) next)
    SELECT chain, seq FROM ends`;
  return new Map(ends.map(({ chain, seq }) => [chain, seq]));
}

export async function* readChain(
  db: Transaction,
  chain: string,
  { after, through = LAST_SEQ }: { after: number; through?: number },
): AsyncGenerator<StoredRecord[]> {
  for (let seq = after; seq < through; ) {
    const rows = await db.$queryRaw<Row[]>`
      SELECT chain, seq, (extract(epoch FROM at) * 1000)::float8 AS at, kind, actor_id AS "actorId",
             trace_id AS "traceId", agent_id AS "agentId", run_id AS "runId", tool, status, data::text, hash
      FROM chain_page(${chain}, ${seq}::bigint, ${through}::int, ${PAGE_SIZE}::int) ORDER BY seq`;
    if (rows.length > 0) yield rows.map(toRecord);
    seq = rows[PAGE_SIZE - 1]?.seq ?? through;
  }
}

/** Signed digests depend on this exact text. */
function toRecord(row: Row): StoredRecord {
  const { seq, at, kind, data, hash } = row;
  const head = headText(row);
  const text = toAscii(`${head.slice(0, -1)},"data":${data},"hash":${JSON.stringify(hash)}}`);
  return { seq, at, kind, head, data, hash, text, isLasting: isLasting(kind, row.traceId) };
}

/** No editor re-encodes it or breaks it into lines. In JSON, a raw control character can only be white space. */
function toAscii(json: string): string {
  return json.replace(/[^ -~]/g, (unit) =>
    unit < " " ? " " : `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Without the hash of the record before it, there is nothing to hold against it. */
export function hashHolds(keys: Keys, record: StoredRecord, previousHash: string | undefined): boolean {
  return keys.lineage.some((writer) => isByPresentKeys(writer, record, previousHash));
}

/** A rotation signs all that the former keys wrote, so what is not signed yet can only be by the present ones. */
export function isByPresentKeys(keys: Keys, record: StoredRecord, previousHash: string | undefined): boolean {
  return (
    previousHash === undefined || record.hash === recordHash(keys, previousHash, record.head, record.data)
  );
}

/** Moves a mark along its chain, only ever over records whose keyed hashes hold, and while `accept` agrees. */
export async function advance(
  { db, keys }: Log,
  chain: string,
  { from, through, holds = hashHolds }: { from: Mark; through: number; holds?: typeof hashHolds },
  accept: (record: StoredRecord) => boolean,
): Promise<{ mark: Mark; isBroken: boolean }> {
  let mark = from;
  for await (const page of readChain(db, chain, { after: from.seq, through })) {
    for (const record of page) {
      if (record.seq !== mark.seq + 1 || !holds(keys, record, mark.hash)) return { mark, isBroken: true };
      if (!accept(record)) return { mark, isBroken: false };
      mark = markAfter(mark, record);
    }
  }
  return { mark, isBroken: false };
}

/** About how many records there are. It is only for showing progress. */
export async function estimateRecords(db: Transaction): Promise<number> {
  const [estimate] = await db.$queryRaw<{ records: number }[]>`
    SELECT (CASE WHEN reltuples > 0 THEN reltuples ELSE (SELECT coalesce(max(id), 0) FROM records) END)::float8 AS records
    FROM pg_class WHERE oid = 'records'::regclass`;
  return estimate?.records ?? 0;
}
