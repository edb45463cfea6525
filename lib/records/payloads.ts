import type { Context } from "@/lib/context";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";
import type { Payload } from "./entry";

/** By the `seq` of their records. */
export type Payloads = Record<number, Payload>;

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
  if (!batch) return undefined;
  const payloads: Payloads = JSON.parse(keys.open(boundTo({ chain, seq: batch.lastSeq }), batch.sealed));
  return payloads[seq];
}

function boundTo({ chain, seq }: RecordPlace): string {
  return `payloads of ${chain} ${seq}`;
}
