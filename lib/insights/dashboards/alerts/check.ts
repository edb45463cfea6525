import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import type { AlertKind } from "@/lib/db/generated/enums";
import { notify } from "@/lib/notifications/notify";
import { describeAlert } from "./list";
import { growthSigns, type Sign, stampingSigns } from "./signs";

/** Begins and ends episodes. Processes take turns, and an episode commits with its notification, so each is sent once. */
export function checkAlerts({ db, clock }: Context): Promise<void> {
  return db.$transaction(async (transaction) => {
    await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('alerts'))`;
    const now = clock.now();
    await follow(transaction, "growth", await growthSigns(transaction, now), now);
    await follow(transaction, "rubber_stamping", await stampingSigns(transaction, now), now);
  });
}

async function follow(db: Transaction, kind: AlertKind, signs: Sign[], now: number): Promise<void> {
  const lasting = signs.filter(({ lasts }) => lasts);
  await db.alert.deleteMany({
    where: { kind, subjectId: { notIn: lasting.map(({ subjectId }) => subjectId) } },
  });

  for (const { subjectId, begins, sentence } of lasting) {
    const { count } = await db.alert.updateMany({ where: { kind, subjectId }, data: { sentence } });
    if (count > 0 || !begins) continue;
    await db.alert.createMany({ data: { kind, subjectId, sentence, startedAt: new Date(now) } });
    await notify(db, { type: "alert", sentence, ...describeAlert(kind, subjectId) }, now);
  }
}
