import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import type { Transaction } from "@/lib/db/client";
import { FIGURES } from "./figures";
import { TALLY_STATEMENT } from "./statement";

const RECORDS_A_PASS = 20_000;

/** No range reaches further back. */
const KEPT_FOR = 92 * DAY;

/** The records of one chain that have not been added up. */
interface Backlog {
  chain: string;
  firstSeq: number;
  lastSeq: number;
  firstId: bigint;
  firstAt: Date;
}

/** Ids commit out of order, but each chain's `seq` commits in order, so a mark for each chain misses nothing. */
export function findBacklogs(db: Transaction): Promise<Backlog[]> {
  return db.$queryRaw`
    WITH RECURSIVE heads AS (
      (SELECT chain, seq FROM records ORDER BY chain DESC, seq DESC LIMIT 1)
      UNION ALL
      SELECT next.* FROM heads, LATERAL (
        SELECT chain, seq FROM records WHERE chain < heads.chain ORDER BY chain DESC, seq DESC LIMIT 1) AS next)
    SELECT heads.chain, first.seq AS "firstSeq", heads.seq AS "lastSeq", first.id AS "firstId", first.at AS "firstAt"
    FROM heads LEFT JOIN tallied_chains AS tallied USING (chain), LATERAL (
      SELECT seq, id, at FROM records
      WHERE chain = heads.chain AND seq > coalesce(tallied.seq, 0) ORDER BY seq LIMIT 1) AS first
    WHERE heads.seq > coalesce(tallied.seq, 0)`;
}

/** Adds up every record that was committed before it was called. Any number of processes may run it at once. */
export async function tallyRecords({ db, stopping }: Pick<Context, "db" | "stopping">): Promise<void> {
  for (const backlog of await findBacklogs(db)) {
    let reached = 0;
    while (reached < backlog.lastSeq && !stopping.aborted) {
      reached = await db.$transaction((transaction) => tallyPass(transaction, backlog));
    }
  }
}

/** The mark moves in the same transaction as the tallies, so each record is added exactly once. */
async function tallyPass(db: Transaction, { chain, firstSeq, lastSeq }: Backlog): Promise<number> {
  // A pass that a crash loses is simply made again, so it need not wait for the disk.
  await db.$executeRaw`
    SELECT pg_advisory_xact_lock(hashtext('call_tallies')), set_config('synchronous_commit', 'off', true),
      set_config('work_mem', '64MB', true)`;
  const tallied = await db.talliedChain.findUnique({ where: { chain } });
  const from = Math.max(tallied?.seq ?? 0, firstSeq - 1);
  if (from >= lastSeq) return from;

  const seq = Math.min(from + RECORDS_A_PASS, lastSeq);
  await db.$executeRawUnsafe(TALLY_STATEMENT, chain, from, seq);
  await db.talliedChain.upsert({ where: { chain }, create: { chain, seq }, update: { seq } });
  return seq;
}

/** Drops the tallies that no range shows and no record needs, and the pointers to records that are gone. */
export async function eraseOldTallies({ db, clock }: Context): Promise<void> {
  const oldest = await db.record.findFirst({
    where: { traceId: { not: null } },
    orderBy: { id: "asc" },
    select: { id: true },
  });
  if (!oldest) return;
  await db.callTally.deleteMany({
    where: { at: { lt: new Date(clock.now() - KEPT_FOR) }, lastId: { lt: oldest.id } },
  });
  await db.countedRecord.deleteMany({ where: { figure: { in: [...FIGURES] }, recordId: { lt: oldest.id } } });
}
