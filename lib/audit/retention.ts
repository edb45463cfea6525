import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import { defaultLimits } from "@/lib/core/limits";
import { tallyRecords } from "@/lib/insights/dashboards/tally/tally";
import type { ChainState, Checkpoint } from "./checkpoint";
import { loadLatest, signWhatIsNew, trySigning } from "./checkpoints";
import { type Mark, ORIGIN } from "./mark";
import { advance } from "./stored-log";

const ROWS_A_BATCH = 10_000;

/** Deletes what is older than the retention period, a batch at a time. Any number of processes may run it at once. */
export async function applyRetention(context: Context, batchSize = ROWS_A_BATCH): Promise<void> {
  const { stopping } = context;
  // The dashboards count each record before it goes.
  await tallyRecords(context);
  const checkpoint = await signWhatIsNew(context);
  const cutoff = await findCutoff(context, checkpoint);
  for (const deleteBatch of [deleteRecords, deletePayloads, deleteHeldCalls, deleteFindings]) {
    while (!stopping.aborted && (await deleteBatch(context, cutoff, batchSize)) >= batchSize);
  }
}

/** The limits are a plain row, so a shorter period counts only once the log has recorded it. */
export function retentionDays({ limits }: Context, checkpoint: Checkpoint | undefined): number {
  return Math.max(limits.retentionDays, checkpoint?.retention?.days ?? defaultLimits.retentionDays);
}

/** A call that still waits keeps its whole trace. */
async function findCutoff(context: Context, checkpoint: Checkpoint): Promise<Date> {
  const { _min: oldestOpen } = await context.db.heldCall.aggregate({
    where: { status: { in: ["pending", "approved", "running"] } },
    _min: { createdAt: true },
  });
  const periodStart = context.clock.now() - retentionDays(context, checkpoint) * DAY;
  return new Date(Math.min(periodStart, oldestOpen.createdAt?.getTime() ?? Infinity));
}

/**
 * Records go in the same transaction as the checkpoint that says where their chains now start. Only those whose
 * hashes hold are passed, so retention never covers up a fault.
 */
async function deleteRecords(context: Context, cutoff: Date, most: number): Promise<number> {
  const latest = await loadLatest(context);
  if (!latest.checkpoint) return 0;
  const { chains, retention } = latest.checkpoint;
  const starts = await findNewStarts(context, chains, cutoff, most);
  if (starts.size === 0) return 0;

  const deleted = await context.db.$transaction(async (db) => {
    const moved = chains.map((state) => ({ ...state, start: starts.get(state.id) ?? state.start }));
    if (!(await trySigning({ ...context, db }, latest, { chains: moved, retention }))) return undefined;

    await db.$executeRaw`SELECT set_config('gatehouse.retention', 'on', true)`;
    let count = 0;
    for (const { id, start = ORIGIN } of chains.filter(({ id }) => starts.has(id))) {
      count += await db.$executeRaw`
        DELETE FROM records WHERE chain = ${id} AND seq > ${start.seq} AND seq <= ${starts.get(id)?.seq}
          AND (trace_id IS NOT NULL OR kind = 'run.started')`;
    }
    return count;
  });
  if (deleted !== undefined) return deleted;

  // Someone signed first. If that was retention in another process, the rest is left to it.
  const { checkpoint: rival } = await loadLatest(context);
  const mayGoOn = rival && sumOfStarts(rival.chains) === sumOfStarts(chains) && !context.stopping.aborted;
  return mayGoOn ? deleteRecords(context, cutoff, most) : 0;
}

const sumOfStarts = (chains: ChainState[]) => chains.reduce((sum, { start = ORIGIN }) => sum + start.seq, 0);

async function findNewStarts(context: Context, chains: ChainState[], cutoff: Date, most: number) {
  const starts = new Map<string, Mark>();
  let found = 0;
  for (const { id, start = ORIGIN, head } of chains) {
    const foundBefore = found;
    const { mark } = await advance(context, id, { from: start, through: head.seq }, ({ at, isLasting }) => {
      if (at >= cutoff.getTime() || found >= most) return false;
      if (!isLasting) found++;
      return true;
    });
    if (found > foundBefore) starts.set(id, mark);
    if (found >= most) break;
  }
  return starts;
}

function deletePayloads({ db }: Context, cutoff: Date, most: number): Promise<number> {
  return db.$executeRaw`
    DELETE FROM payload_batches
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM payload_batches WHERE at < ${cutoff} LIMIT ${most}))`;
}

/** Their approvals and votes go with them. */
function deleteHeldCalls({ db }: Context, cutoff: Date, most: number): Promise<number> {
  return db.$executeRaw`
    DELETE FROM held_calls
    WHERE id = ANY (ARRAY(SELECT id FROM held_calls WHERE ended_at < ${cutoff} LIMIT ${most}))`;
}

function deleteFindings({ db }: Context, cutoff: Date, most: number): Promise<number> {
  return db.$executeRaw`
    DELETE FROM findings WHERE id = ANY (ARRAY(SELECT id FROM findings WHERE found_at < ${cutoff} LIMIT ${most}))`;
}
