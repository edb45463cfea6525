import type { Transaction } from "@/lib/db/client";
import type { Approval } from "@/lib/db/generated/client";
import type { Consent } from "@/lib/receipts/format";
import { takesOneVote } from "./requirements";

/** Votes from before an edit were for another call, so their voters are not named. */
export async function consentOf(db: Transaction, approval: Approval): Promise<Consent> {
  const { id: approvalId, standingId, decidedBy, revision } = approval;
  if (standingId && decidedBy) return { approvers: [decidedBy], standing: standingId };
  if (takesOneVote(approval) && decidedBy) return { approvers: [decidedBy] };
  const inFavour = await db.vote.findMany({ where: { approvalId, revision, decision: "approve" } });
  return { approvers: inFavour.map(({ voterId }) => voterId).sort() };
}
