import type { Context } from "@/lib/context";
import type { StandingApproval } from "@/lib/db/generated/client";
import { openSummary } from "../kept-preview";
import { findApproval, isOpen, lockCallOf } from "../undecided";
import { conclude } from "../vote";
import { candidateOf } from "./candidate";
import { covers } from "./cover";
import { spendUse } from "./stored";

/**
 * Approves the waiting requests that a new standing approval covers, the oldest first, as if they had come after
 * it. One that somebody has edited, or that has come back for a second approval, is left to people.
 */
export async function releaseWaiting(context: Context, standing: StandingApproval): Promise<void> {
  const { agentId, tool } = standing;
  const waiting = await context.db.approval.findMany({
    where: {
      status: "pending",
      call: { agentId, tool, drill: null, approvals: { none: { status: "approved" } } },
    },
    select: { id: true },
    orderBy: { id: "asc" },
  });
  for (const { id } of waiting) await release(context, standing, id);
}

function release(context: Context, standing: StandingApproval, approvalId: string): Promise<void> {
  return context.recorder.transaction(async (transaction) => {
    const { db } = transaction;
    await lockCallOf(db, approvalId);
    const approval = await findApproval(db, approvalId);
    const now = context.clock.now();
    if (!approval || !isOpen(approval, now) || approval.revision > 1) return;
    if (openSummary(context.keys, approval)?.grave) return;

    const isCovered = await covers(context, db, standing, await candidateOf(context, db, approval));
    if (!isCovered || !(await spendUse(db, standing.id, now))) return;
    await conclude(transaction, approval, {
      status: "approved",
      decidedBy: standing.grantedBy,
      decidedAt: new Date(now),
      standingId: standing.id,
    });
  });
}
