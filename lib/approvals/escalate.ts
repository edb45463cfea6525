import type { Context } from "@/lib/context";
import { signal } from "@/lib/db/signals";
import { notify } from "@/lib/notifications/notify";
import { identityOf } from "./held-call";
import { escalateDue, requirementsOf } from "./requirements";
import { findApproval, isOpen, lockCallOf } from "./undecided";

/** Widens who may decide the requests that have waited long enough. Each is announced once, by one process. */
export async function escalateApprovals(context: Context): Promise<void> {
  const due = await context.db.approval.findMany({
    where: { escalateAt: { lte: new Date(context.clock.now()) } },
    select: { id: true },
  });
  for (const { id } of due) await escalate(context, id);
}

function escalate(context: Context, approvalId: string): Promise<void> {
  return context.recorder.transaction(async ({ db, record }) => {
    await lockCallOf(db, approvalId);
    const approval = await findApproval(db, approvalId);
    const now = context.clock.now();
    if (!approval?.escalateAt || approval.escalateAt.getTime() > now || !isOpen(approval, now)) return;

    const data = escalateDue(requirementsOf(approval), approval.createdAt.getTime(), now);
    await db.approval.updateMany({ where: { id: approvalId }, data });
    if (!approval.call.drill)
      record({ kind: "call.escalated", ...identityOf(approval.call), data: { approvalId } });
    await notify(db, { type: "approval.escalated", approvalId }, now);
    await signal(db, "call", approval.callId);
  });
}
