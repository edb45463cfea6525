import type { Context } from "@/lib/context";
import type { Limits } from "@/lib/core/limits";
import {
  type ChainState,
  type Checkpoint,
  isSigned,
  publicKeyOf,
  type Statement,
  signCheckpoint,
  tryParseCheckpoint,
} from "./checkpoint";
import { ORIGIN } from "./mark";
import { advance, findChainEnds, isByPresentKeys, type Log, type StoredRecord } from "./stored-log";

/** Each says all that the ones before it did, so older ones matter only where they are kept elsewhere. */
const CHECKPOINTS_KEPT = 100;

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

interface Options {
  /** The latest is returned instead, if it says the same. */
  onlyIfChanged?: boolean;
  /** When it aborts, what has been read so far is signed. */
  signal?: AbortSignal;
  onRecord?(): void;
}

/** Reads only the records that are newer than the latest checkpoint. */
export async function makeCheckpoint(signer: Signer, options: Options = {}): Promise<Checkpoint> {
  for (;;) {
    const latest = await loadLatest(signer);
    const { checkpoint: before } = latest;
    const statement = await catchUp(signer, before, options);
    if (options.onlyIfChanged && before && isSame(before.chains, statement.chains)) return before;
    const checkpoint = await trySigning(signer, latest, statement);
    if (checkpoint) return checkpoint;
  }
}

export function signWhatIsNew(context: Context, signal = context.stopping): Promise<Checkpoint> {
  return makeCheckpoint(context, { onlyIfChanged: true, signal });
}

/** A head never moves back and no chain is dropped, so what was removed stays missing in every later checkpoint. */
async function catchUp(log: Log, before: Statement | undefined, options: Options): Promise<Statement> {
  const chains = new Map(before?.chains.map((state) => [state.id, state]));
  let retention = before?.retention;

  function accept(record: StoredRecord): boolean {
    if (options.signal?.aborted) return false;
    const set = retentionSetBy(record);
    if (set && (!retention || set.since >= retention.since)) retention = set;
    options.onRecord?.();
    return true;
  }

  for (const [id, through] of await findChainEnds(log.db)) {
    const { start, head } = chains.get(id) ?? { head: ORIGIN };
    const { mark, isBroken } = await advance(
      log,
      id,
      { from: head, through, holds: isByPresentKeys },
      accept,
    );
    if (mark === head && !isBroken) continue;
    chains.set(id, { id, ...(start && { start }), head: mark, ...(isBroken && { broken: true }) });
  }
  return { chains: [...chains.values()].sort((a, b) => (a.id < b.id ? -1 : 1)), retention };
}

function retentionSetBy({ kind, at, data }: StoredRecord): Statement["retention"] {
  if (kind !== "limits.updated") return undefined;
  const days = (JSON.parse(data) as { after: Partial<Limits> }).after.retentionDays;
  return days === undefined ? undefined : { days, since: new Date(at).toISOString() };
}

function isSame(before: ChainState[], after: ChainState[]): boolean {
  const summary = (chains: ChainState[]) =>
    chains.map(({ id, head, broken }) => [id, head.seq, broken]).join();
  return summary(before) === summary(after);
}
