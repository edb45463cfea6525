import { z } from "zod";
import { cancelHeldCalls } from "@/lib/approvals/end";
import type { Context } from "@/lib/context";
import { authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";

export const drillSettingsSchema = z.strictObject({
  oneIn: z
    .number()
    .int()
    .min(2)
    .max(10_000)
    .nullable()
    .describe("How many real requests there are to a drill, on average. Null while drills are off."),
});

export type DrillSettings = z.output<typeof drillSettingsSchema>;

/** Everyone may know that drills are on: they are announced as a practice. */
export async function getDrillSettings({ db }: Context): Promise<DrillSettings> {
  return { oneIn: (await db.drillSchedule.findFirst())?.oneIn ?? null };
}

/** Turning drills off also ends the one that is open, so that none goes unannounced. */
export async function setDrills(change: Change, input: unknown, random = Math.random): Promise<void> {
  authorize(change.actor, "manage drills");
  const { oneIn } = parseInput(drillSettingsSchema, input);
  const { db, now } = change;
  if (oneIn === ((await db.drillSchedule.findFirst())?.oneIn ?? null)) return;

  await db.drillSchedule.deleteMany();
  if (oneIn === null) await cancelHeldCalls(change, { drill: { not: null } }, "DRILL", now);
  else await db.drillSchedule.create({ data: { oneIn, since: now, gap: drawGap(oneIn, random) } });
  change.record({ kind: "drill.scheduled", data: { oneIn } });
}

/** From half to one and a half times the average. */
export function drawGap(oneIn: number, random: () => number): number {
  return Math.round(oneIn * (0.5 + random()));
}
