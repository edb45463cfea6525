import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { signal } from "@/lib/db/signals";
import type { RecordedTransaction } from "./recorder";

/** What every function that changes the set-up receives. Several can share one, and then succeed or fail together. */
export interface Change extends RecordedTransaction {
  context: Context;
  actor: Actor;
  now: Date;
}

/**
 * Runs `work` in a transaction with the records that it writes. Changes run one at a time across all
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

    let changed = false;
    const outcome = await work({
      context,
      actor,
      db,
      now: new Date(context.clock.now()),
      record(entry) {
        changed = true;
        record({ ...entry, actorId: actor.id, data: { ...entry.data, via: actor.via } });
      },
    });

    if (changed) {
      await db.installation.updateMany({ data: { version: { increment: 1 } } });
      await signal(db, "snapshot");
    }
    return outcome;
  });
  await context.snapshots.refresh();
  return result;
}
