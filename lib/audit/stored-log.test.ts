import { expect, test } from "vitest";
import { startGate } from "@/test/gate";
import { BEFORE_ALL, readChain } from "./stored-log";

const LENGTH = 5000;

test("each record is fetched once, also from a chain that is newer than the statistics", async () => {
  const { db: database } = (await startGate()).context;
  const fill = (chain: string, seq: string) =>
    database.$executeRawUnsafe(`
      INSERT INTO records (chain, seq, at, kind, data, hash)
      SELECT ${chain}, ${seq}, now(), 'agent.updated', '{}', '' FROM generate_series(1, ${LENGTH}) n`);
  await fill("'short-' || n % 250", "n");
  await database.$executeRaw`ANALYZE records`;
  await fill("'new'", "n * 3");

  await database.$transaction(async (db) => {
    const fetched = async () => {
      const [{ count }] = await db.$queryRaw<[{ count: number }]>`
        SELECT (seq_tup_read + idx_tup_fetch)::int AS count FROM pg_stat_xact_user_tables WHERE relname = 'records'`;
      return count;
    };
    const before = await fetched();
    const seqs = [];
    for await (const page of readChain(db, "new", { after: BEFORE_ALL }))
      seqs.push(...page.map(({ seq }) => seq));

    expect(seqs).toEqual(Array.from({ length: LENGTH }, (_, n) => (n + 1) * 3));
    expect((await fetched()) - before).toBeLessThan(2 * LENGTH);
  });
});
