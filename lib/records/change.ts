import type { Context } from "@/lib/context";
import { type Actor, systemActor } from "@/lib/core/actor";
import { MINUTE } from "@/lib/core/clock";
import { signal } from "@/lib/db/signals";
import type { Entry } from "./entry";
import type { RecordedTransaction } from "./recorder";

/** A file with thousands of new agents takes minutes, and other changes wait behind it. */
const LONGEST_CHANGE = 10 * MINUTE;

/** What every function that changes the set-up receives. Several can share one, and then succeed or fail together. */
export interface Change extends RecordedTransaction {
  context: Context;
  actor: Actor;
  now: Date;
}

/**
 * Runs `work` in a transaction with the records and grant events that it causes. Changes run one at a time across all
 * processes, so a check made inside one still holds when it commits. When this resolves, this
 * process already decides by the new state; the others follow within a second.
 */
export async function applyChange<Result>(
  context: Context,
  actor: Actor,
  work: (change: Change) => Promise<Result>,
): Promise<Result> {
  const result = await context.recorder.transaction(async ({ db, record }) => {
    await db.$executeRaw`SELECT FROM installation FOR UPDATE`;

    const now = new Date(context.clock.now());
    const changeBy = (by: Actor, entries: Entry[]): Change => ({
      context,
      actor: by,
      db,
      now,
      record(entry) {
        entries.push(entry);
        record({ ...entry, actorId: by.id, data: { ...entry.data, via: by.via } });
      },
    });

    const expired: Entry[] = [];
    await context.grantLedger.expire(changeBy(systemActor, expired));
    const entries: Entry[] = [];
    const change = changeBy(actor, entries);
    const outcome = await work(change);
    await context.grantLedger.reconcile(change, entries);

    if (expired.length > 0 || entries.length > 0) {
      await db.installation.updateMany({ data: { version: { increment: 1 } } });
      await signal(db, "snapshot");
    }
    return outcome;
  }, LONGEST_CHANGE);
  await context.snapshots.refresh();
  return result;
}
