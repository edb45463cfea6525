import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { ChainCheck, type Progress } from "./chain-check";
import { type Checkpoint, fingerprintOf, publicKeyOf } from "./checkpoint";
import { loadLatest } from "./checkpoints";
import { checkDescent, claimsByChain } from "./claims";
import { type Fault, Faults } from "./faults";
import { BEFORE_ALL, findChainEnds, hashHolds, isByPresentKeys, type Log, readChain } from "./stored-log";

export interface Verification {
  records: number;
  chains: number;
  faults: Fault[];
  /** How many more faults there are. */
  unlisted: number;
  /** Set if it stopped at `limit`. Pass it as `after` to go on. */
  next?: Position;
}

export interface Position extends Progress {
  chain: string;
}

interface Options {
  saved?: Checkpoint;
  after?: Position;
  limit?: number;
}

/** Checks the stored records against their keyed hashes, the latest checkpoint, and a saved one. */
export function verifyRecords(
  { db: database, keys }: Pick<Context, "db" | "keys">,
  options: Options = {},
): Promise<Verification> {
  // One view of the records and the checkpoint, or retention at work would look like tampering.
  return database.$transaction((db) => verifyView({ db, keys }, options), {
    isolationLevel: "RepeatableRead",
  });
}

async function verifyView(log: Log, { saved, after, limit = Infinity }: Options): Promise<Verification> {
  if (saved && !log.keys.lineage.some((keys) => saved.key === publicKeyOf(keys.checkpointSigning))) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      `The saved checkpoint is another installation's. Its key is ${fingerprintOf(saved.key)}.`,
    );
  }
  const faults = new Faults();
  const { checkpoint, lastNumber } = await loadLatest(log);
  if (!after) {
    if (lastNumber > (checkpoint?.number ?? 0)) faults.say(`Checkpoint ${lastNumber} is altered or forged.`);
    if (saved) checkDescent(checkpoint, saved, faults);
  }

  const claims = claimsByChain(checkpoint, saved);
  const ids = new Set([...claims.keys(), ...(await findChainEnds(log.db)).keys()]);
  const counts = { records: 0, chains: 0 };
  const result = (next?: Position) => ({ ...counts, faults: faults.listed, unlisted: faults.unlisted, next });

  for (const chain of [...ids].filter((id) => id >= (after?.chain ?? "")).sort()) {
    const resumed = chain === after?.chain ? after : undefined;
    const check = new ChainCheck(chain, claims.get(chain) ?? {}, faults, resumed);
    const signedThrough = claims.get(chain)?.latest?.head.seq ?? 0;
    if (!resumed) counts.chains++;
    for await (const page of readChain(log.db, chain, { after: resumed?.mark.seq ?? BEFORE_ALL })) {
      for (const record of page) {
        const holds = record.seq <= signedThrough ? hashHolds : isByPresentKeys;
        check.take(record, (previous) => holds(log.keys, record, previous));
      }
      counts.records += page.length;
      if (counts.records >= limit) return result({ ...check.progress, chain });
    }
    check.finish();
  }
  return result();
}
