import type { Context } from "@/lib/context";
import { MINUTE } from "@/lib/core/clock";
import { CatchingUp, type Reading } from "./catching-up";
import {
  type ChainState,
  type Checkpoint,
  isSigned,
  publicKeyOf,
  type Statement,
  signCheckpoint,
  tryParseCheckpoint,
} from "./checkpoint";
import type { Log } from "./stored-log";

/** Each says all that the ones before it did, so older ones matter only where they are kept elsewhere. */
const CHECKPOINTS_KEPT = 100;
const LONG_BACKLOG = 10_000;
const QUIET_AFTER = MINUTE;

export type Signer = Log & Pick<Context, "clock">;

export interface Latest {
  /** The newest that this installation signed. */
  checkpoint?: Checkpoint;
  /** The highest number in the table. It is another if someone has written there. */
  lastNumber: number;
}

export async function loadLatest({ db, keys }: Log): Promise<Latest> {
  const key = publicKeyOf(keys.checkpointSigning);
  const newest = (lt?: number) =>
    db.checkpoint.findFirst({ where: { number: { lt } }, orderBy: { number: "desc" } });

  let row = await newest();
  const lastNumber = row?.number ?? 0;
  for (; row; row = await newest(row.number)) {
    const checkpoint = tryParseCheckpoint(row.text);
    if (checkpoint?.number === row.number && checkpoint.key === key && isSigned(checkpoint)) {
      return { checkpoint, lastNumber };
    }
  }
  return { lastNumber };
}

/** Undefined if another process has signed the next one first. */
export async function trySigning(
  { db, keys, clock }: Signer,
  latest: Latest,
  statement: Statement,
): Promise<Checkpoint | undefined> {
  const number = latest.lastNumber + 1;
  const checkpoint = signCheckpoint(keys.checkpointSigning, statement, latest.checkpoint, {
    number,
    now: clock.now(),
    formerKeys: keys.former?.lineage.map(({ checkpointSigning }) => checkpointSigning),
  });
  const data = { number, text: JSON.stringify(checkpoint) };
  if ((await db.checkpoint.createMany({ data, skipDuplicates: true })).count === 0) return undefined;
  await db.checkpoint.deleteMany({ where: { number: { lte: number - CHECKPOINTS_KEPT } } });
  return checkpoint;
}

interface Options extends Reading {
  /** The latest is returned instead, if it says the same. */
  onlyIfChanged?: boolean;
}

/** Reads only the records that are newer than the latest checkpoint. */
export async function makeCheckpoint(signer: Signer, options: Options = {}): Promise<Checkpoint> {
  const catchingUp = new CatchingUp(signer, options);
  for (;;) {
    const latest = await loadLatest(signer);
    const { checkpoint: before } = latest;
    const statement = await catchingUp.from(before);
    if (options.onlyIfChanged && before && isSame(before.chains, statement.chains)) return before;
    const checkpoint = await trySigning(signer, latest, statement);
    if (checkpoint) return checkpoint;
  }
}

/** A chain that another replica is busy writing is left to that one, so that each pays for its own calls. */
export function signWhatIsNew(context: Context, signal = context.stopping): Promise<Checkpoint> {
  const { db, clock, recorder } = context;
  async function leaves(chain: string, signed: number, last: number): Promise<boolean> {
    if (chain === recorder.chainId || last - signed <= LONG_BACKLOG) return false;
    // Bounded on both sides, or a forged date would keep a chain waiting for ever.
    const at = { gt: new Date(clock.now() - QUIET_AFTER), lt: new Date(clock.now() + QUIET_AFTER) };
    return (await db.record.count({ where: { chain, seq: last, at } })) > 0;
  }
  return makeCheckpoint(context, { onlyIfChanged: true, signal, leaves });
}

function isSame(before: ChainState[], after: ChainState[]): boolean {
  const summary = (chains: ChainState[]) =>
    chains.map(({ id, head, broken }) => [id, head.seq, broken]).join();
  return summary(before) === summary(after);
}
