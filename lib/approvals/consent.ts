import type { Approval, Vote } from "@/lib/db/generated/client";
import type { Consent } from "@/lib/receipts/format";

/** Votes from before an edit were for another call, so their voters are not named. */
export function consentOf({ standingId, decidedBy, revision, votes }: Approval & { votes: Vote[] }): Consent {
  if (standingId && decidedBy) return { approvers: [decidedBy], standing: standingId };
  const inFavour = votes.filter((vote) => vote.revision === revision && vote.decision === "approve");
  return { approvers: inFavour.map(({ voterId }) => voterId).sort() };
}
