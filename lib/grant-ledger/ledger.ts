import { removeGrants } from "@/lib/agents/grants";
import type { Context } from "@/lib/context";
import { systemActor } from "@/lib/core/actor";
import { applyChange, type Change } from "@/lib/records/change";
import type { Entry } from "@/lib/records/entry";
import { reconcile } from "./reconcile";

/** Keeps the grant events true. `applyChange` runs it around every change, so no route can miss it. */
export const grantLedger = {
  /** Removes the grants whose time is up. Their events bear the moment at which the gate stopped honouring them. */
  async expire(change: Change): Promise<void> {
    const due = await change.db.grant.groupBy({
      by: ["expiresAt"],
      where: { expiresAt: { lte: change.now } },
      orderBy: { expiresAt: "asc" },
    });
    for (const { expiresAt } of due) {
      const entries: Entry[] = [];
      const record = (entry: Entry) => {
        entries.push(entry);
        change.record(entry);
      };
      await removeGrants({ ...change, record }, { expiresAt }, "expired");
      await reconcile({ ...change, now: expiresAt ?? change.now }, entries);
    }
  },

  reconcile,
};

export type GrantLedger = typeof grantLedger;

/** Every change begins by removing expired grants, so an empty one is enough. */
export async function sweepExpiredGrants(context: Context): Promise<void> {
  const due = await context.db.grant.count({ where: { expiresAt: { lte: new Date(context.clock.now()) } } });
  if (due > 0) await applyChange(context, systemActor, async () => {});
}

/** Takes in the whitelists of a database that has no grant events yet, and effects that an upgrade has changed. */
export function catchUpLedger(context: Context): Promise<void> {
  return applyChange(context, systemActor, (change) => reconcile(change, [], { wholeCatalog: true }));
}
