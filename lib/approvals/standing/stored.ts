import type { Context } from "@/lib/context";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { StandingApproval } from "@/lib/db/generated/client";
import type { Restorations } from "@/lib/flow/pseudonyms";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { Constraints } from "./constraints";

interface KeptConstraints {
  constraints: Constraints;
  /** Those of the approved call, whose values the constraints may quote. */
  restorations?: Restorations;
}

export function sealConstraints(keys: Keys, id: string, kept: KeptConstraints) {
  return keys.seal(`constraints of ${id}`, stringifyJson(kept));
}

export function openConstraints(
  keys: Keys,
  { id, sealedConstraints }: StandingApproval,
): KeptConstraints | null {
  return sealedConstraints && parseStored(keys.open(`constraints of ${id}`, sealedConstraints));
}

/** A `where` clause for those that can still be used. */
export function usableAt(now: number) {
  return { revokedAt: null, usesLeft: { gt: 0 }, expiresAt: { gt: new Date(now) } };
}

/** One conditional update, so that no two processes get the last use, and none gets one after a revocation. */
export async function spendUse(db: Transaction, id: string, now: number): Promise<boolean> {
  const { count } = await db.standingApproval.updateMany({
    where: { id, ...usableAt(now) },
    data: { usesLeft: { decrement: 1 } },
  });
  return count === 1;
}

export async function eraseOldConstraints({ db, clock }: Context): Promise<void> {
  await db.standingApproval.updateMany({
    where: { sealedConstraints: { not: null }, NOT: usableAt(clock.now()) },
    data: { sealedConstraints: null },
  });
}
