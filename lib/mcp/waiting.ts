import { missingVotes, requirementsOf } from "@/lib/approvals/requirements";
import type { Context } from "@/lib/context";
import type { HeldState } from "@/lib/gate/call";

export const WAITING = "Waiting for a person's approval";

/** How a held call that has not ended stands, for its agent. It names no person, group or rule. */
export async function describeWait({ db }: Context, { status, approvalId }: HeldState): Promise<string> {
  if (status !== "pending" || !approvalId) return "Approved, and waiting for the tool";

  const approval = await db.approval.findUniqueOrThrow({
    where: { id: approvalId },
    select: { requirements: true, revision: true, votes: { omit: { sealedNote: true } } },
  });
  if (requirementsOf(approval).every(({ quorum }) => quorum === 1) && approval.votes.length === 0)
    return WAITING;

  const given = approval.votes.filter(
    ({ revision, decision }) => revision === approval.revision && decision === "approve",
  ).length;
  // One person may count for several requirements, so the largest gap is the fewest who can close them all.
  const missing = Math.max(...missingVotes(approval, approval.votes));
  return `Waiting for approval: ${given} of ${given + missing} so far`;
}
