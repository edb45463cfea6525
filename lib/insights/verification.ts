import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/input";
import { filterText } from "@/lib/core/page";
import { type Verification, verifyRecords } from "@/lib/records/verify";

const RECORDS_PER_STRETCH = 10_000;

const stretchSchema = z.strictObject({
  after: z.strictObject({ chain: filterText, seq: z.int32(), hash: filterText }).optional(),
});

export interface VerifiedStretch extends Verification {
  /** About how many records the whole log holds. */
  estimatedTotal: number;
}

/** Verifies the next stretch of the log. The caller asks again with `next`, so it can show progress and stop. */
export async function verifyStretch(
  context: Context,
  actor: Actor,
  input: unknown,
): Promise<VerifiedStretch> {
  authorize(actor, "see the audit log");
  const { after } = parseInput(stretchSchema, input);
  const verification = await verifyRecords(context, { after, limit: RECORDS_PER_STRETCH });
  const { _max: newest } = await context.db.record.aggregate({ _max: { id: true } });
  return { ...verification, estimatedTotal: Number(newest.id ?? 0) };
}
