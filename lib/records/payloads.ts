import type { Context } from "@/lib/context";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import type { Payload } from "./entry";

/** By the `seq` of their records. */
export type Payloads = Record<number, Payload>;

interface Batch {
  chain: string;
  lastSeq: number;
  sealed: Uint8Array;
}

interface RecordPlace {
  chain: string;
  seq: number;
}

export function sealPayloads(keys: Keys, last: RecordPlace, payloads: Payloads): Sealed {
  return keys.seal(boundTo(last), JSON.stringify(payloads));
}

/** Undefined for a record that had none, and for one whose payload was erased. */
export async function readPayload({ db, keys }: Context, record: RecordPlace): Promise<Payload | undefined> {
  const { chain, seq } = record;
  const batch = await db.payloadBatch.findFirst({
    where: { chain, lastSeq: { gte: seq } },
    orderBy: { lastSeq: "asc" },
  });
  return batch ? openBatch(keys, batch)[seq] : undefined;
}

/** Seals each batch again without these records' payloads. The caller keeps other erasures out meanwhile. */
export async function erasePayloads(db: Transaction, keys: Keys, records: RecordPlace[]): Promise<void> {
  const batches = await db.$queryRaw<(Batch & { seqs: number[] })[]>`
    SELECT chain, last_seq AS "lastSeq", sealed, seqs FROM payload_batches JOIN (
      SELECT chain, array_agg(seq) AS seqs, (
        SELECT min(last_seq) FROM payload_batches WHERE chain = record.chain AND last_seq >= record.seq) AS last_seq
      FROM unnest(${records.map(({ chain }) => chain)}::text[], ${records.map(({ seq }) => seq)}::int[])
        AS record(chain, seq)
      GROUP BY 1, 3) AS wanted USING (chain, last_seq)`;

  const emptied: Pick<Batch, "chain" | "lastSeq">[] = [];
  for (const { seqs, ...batch } of batches) {
    const { chain, lastSeq } = batch;
    const payloads = openBatch(keys, batch);
    for (const seq of seqs) delete payloads[seq];
    if (Object.keys(payloads).length === 0) {
      emptied.push({ chain, lastSeq });
    } else {
      const sealed = sealPayloads(keys, { chain, seq: lastSeq }, payloads);
      await db.payloadBatch.updateMany({ where: { chain, lastSeq }, data: { sealed } });
    }
  }
  if (emptied.length > 0) await db.payloadBatch.deleteMany({ where: { OR: emptied } });
}

function openBatch(keys: Keys, { chain, lastSeq, sealed }: Batch): Payloads {
  return JSON.parse(keys.open(boundTo({ chain, seq: lastSeq }), sealed));
}

/** For many records, in one query. Each commit is decrypted when its first record is asked for. */
export async function readPayloads(
  { db, keys }: Context,
  records: RecordPlace[],
): Promise<(position: number) => Payload | undefined> {
  // One text, since the driver takes several times as long over as many rows.
  const [{ found }] = await db.$queryRaw<[{ found: string }]>(Prisma.sql`
    WITH wanted AS (
      SELECT position, chain, (
        SELECT last_seq FROM payload_batches AS batch
        WHERE batch.chain = record.chain AND last_seq >= record.seq ORDER BY last_seq LIMIT 1) AS last_seq
      FROM unnest(${records.map(({ chain }) => chain)}::text[], ${records.map(({ seq }) => seq)}::int[])
        WITH ORDINALITY AS record(chain, seq, position)),
    commits AS (SELECT chain, last_seq, array_agg(position - 1) AS positions FROM wanted GROUP BY 1, 2)
    SELECT coalesce(json_agg(json_build_array(last_seq, positions, (
      SELECT encode(sealed, 'base64') FROM payload_batches AS batch
      WHERE batch.chain = commits.chain AND batch.last_seq = commits.last_seq))), '[]')::text AS found
    FROM commits`);

  const commits: { lastSeq: number; sealed: string; payloads?: Payloads }[] = [];
  for (const [lastSeq, positions, sealed] of JSON.parse(found) as [number, number[], string | null][]) {
    if (!sealed) continue;
    const commit = { lastSeq, sealed };
    for (const position of positions) commits[position] = commit;
  }
  return (position) => {
    const [record, commit] = [records[position], commits[position]];
    if (!record || !commit) return undefined;
    const { lastSeq, sealed } = commit;
    commit.payloads ??= openBatch(keys, {
      chain: record.chain,
      lastSeq,
      sealed: Buffer.from(sealed, "base64"),
    });
    return commit.payloads[record.seq];
  };
}

function boundTo({ chain, seq }: RecordPlace): string {
  return `payloads of ${chain} ${seq}`;
}
