import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import type { Prisma } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import { notify } from "@/lib/notifications/notify";
import type { RecordedTransaction } from "@/lib/records/recorder";
import type { Ballot } from "./decision";
import { endHeldCalls } from "./end";
import { identityOf, sealNote } from "./held-call";
import { openSummary } from "./kept-preview";
import { missingVotes, takesOneVote } from "./requirements";
import type { OpenApproval, Undecided } from "./undecided";

/** `pending` means that the vote was counted, and more are needed. */
export type VoteOutcome = "approved" | "rejected" | "pending";

/** Counts a vote on a locked request. One rejection ends it, and so does the approval that meets its last requirement. Any vote ends a drill. */
export async function castVote(
  context: Context,
  transaction: RecordedTransaction,
  approval: Undecided,
  ballot: Ballot,
): Promise<VoteOutcome> {
  const { db, record } = transaction;
  const { actor, decision, channel, reason, openedAt, lookedMs, inBulk } = ballot;
  const { id: approvalId, revision, countsFor, call } = approval;
  if (decision === "approve") checkGravity(openSummary(context.keys, approval)?.grave, ballot);

  const earlier = takesOneVote(approval) ? [] : await db.vote.findMany({ where: { approvalId, revision } });
  if (earlier.some((vote) => vote.voterId === actor.id && vote.decision === decision)) {
    throw new GatehouseError(
      "CONFLICT",
      "You have already approved this request. It waits for someone else.",
    );
  }

  const at = new Date(context.clock.now());
  const sealedNote = reason ? sealNote(context.keys, approvalId, reason) : null;
  const vote = { approvalId, revision, voterId: actor.id, decision, channel, countsFor, sealedNote, at };
  // Unlike `createMany`, this is compiled only once.
  await db.vote.create({ data: { ...vote, openedAt, lookedMs, inBulk }, select: { at: true } });

  if (
    !call.drill &&
    decision === "approve" &&
    missingVotes(approval, [...earlier, vote]).some((count) => count > 0)
  ) {
    record({ kind: "call.voted", ...identityOf(call), actorId: actor.id, data: { approvalId, channel } });
    await notify(db, { type: "approval.voted", approvalId }, at);
    await signal(db, "call", call.id);
    return "pending";
  }

  const status = decision === "approve" ? "approved" : "rejected";
  await conclude(transaction, approval, { status, decidedBy: actor.id, decidedAt: at, sealedNote }, channel);
  return status;
}

interface Conclusion extends Pick<Prisma.ApprovalCreateInput, "sealedNote"> {
  status: "approved" | "rejected";
  decidedBy: string;
  decidedAt: Date;
  standingId?: string;
}

/** Gives a locked request its outcome, and moves its call on. */
export async function conclude(
  { db, record }: RecordedTransaction,
  { id: approvalId, call }: OpenApproval,
  conclusion: Conclusion,
  channel?: Ballot["channel"],
): Promise<void> {
  const { status, decidedBy, decidedAt, standingId } = conclusion;
  await db.approval.updateMany({ where: { id: approvalId }, data: { ...conclusion, escalateAt: null } });
  if (call.drill) {
    const caught = status === "rejected";
    await endHeldCalls(
      db,
      { id: call.id },
      { status: caught ? status : "cancelled", code: "DRILL" },
      decidedAt,
    );
    record({ kind: "drill.answered", actorId: decidedBy, tool: call.tool, data: { approvalId, caught } });
    return notify(db, { type: "approval.ended", approvalId }, decidedAt);
  }

  if (status === "approved") {
    await db.heldCall.updateMany({ where: { id: call.id }, data: { status } });
  } else {
    await endHeldCalls(db, { id: call.id }, { status, code: "APPROVAL_REJECTED" }, decidedAt);
  }

  record({
    kind: `call.${status}`,
    ...identityOf(call),
    status: status === "approved" ? "pending" : status,
    actorId: decidedBy,
    data: { approvalId, channel, standingId },
  });
  await notify(db, { type: "approval.ended", approvalId }, decidedAt);
}

function checkGravity(word: string | undefined, { channel, inBulk, confirmation }: Ballot): void {
  if (word === undefined) return;
  if (inBulk || channel === "chat") {
    const way = inBulk ? "together with others" : "from chat";
    throw new GatehouseError(
      "FORBIDDEN",
      `This call is too grave to approve ${way}. Open it in the console.`,
    );
  }
  if (channel === "console" && confirmation?.trim().normalize() !== word.trim().normalize()) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      "confirmation: type the word that is shown to approve this call",
    );
  }
}
