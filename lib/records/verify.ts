import type { Context } from "@/lib/context";
import { headText, type RecordHead, recordHash } from "./chain";

/** Small, since calls wait while a page is hashed. */
const PAGE_SIZE = 250;

interface StoredRecord extends Omit<RecordHead, "at"> {
  at: Date;
  data: string;
  hash: string;
}

export interface Verification {
  records: number;
  chains: number;
  faults: { chain: string; seq: number; fault: "altered" | "missing" }[];
  /** Set if it stopped at `limit`. Pass it as `after` to go on. */
  next?: Position;
}

interface Position {
  chain: string;
  seq: number;
  hash: string;
}

const START: Position = { chain: "", seq: 0, hash: "" };

/**
 * Finds every record that was edited, moved or removed from the start or middle of its chain.
 * A chain's last records, or a whole chain, can be removed without trace.
 */
export async function verifyRecords(
  context: Pick<Context, "db" | "keys">,
  { after = START, limit = Infinity }: { after?: Position; limit?: number } = {},
): Promise<Verification> {
  const verification: Verification = { records: 0, chains: 0, faults: [] };
  let previous = after;

  for (;;) {
    const page = await context.db.$queryRaw<StoredRecord[]>`
      SELECT chain, seq, at, kind, actor_id AS "actorId", trace_id AS "traceId", agent_id AS "agentId",
             run_id AS "runId", tool, status, data::text, hash
      FROM records WHERE (chain, seq) > (${previous.chain}, ${previous.seq})
      ORDER BY chain, seq LIMIT ${PAGE_SIZE}`;

    for (const record of page) {
      const { chain, seq } = record;
      if (chain !== previous.chain) {
        verification.chains++;
        previous = { chain, seq: 0, hash: "" };
      }
      const head = headText({ ...record, at: record.at.getTime() });
      if (seq !== previous.seq + 1) {
        verification.faults.push({ chain, seq: previous.seq + 1, fault: "missing" });
      } else if (record.hash !== recordHash(context.keys, previous.hash, head, record.data)) {
        verification.faults.push({ chain, seq, fault: "altered" });
      }
      verification.records++;
      previous = { chain, seq, hash: record.hash };
    }
    if (page.length < PAGE_SIZE) return verification;
    if (verification.records >= limit) return { ...verification, next: previous };
  }
}
