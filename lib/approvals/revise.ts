import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { signal } from "@/lib/db/signals";
import { notify } from "@/lib/notifications/notify";
import type { RecordedTransaction } from "@/lib/records/recorder";
import { identityOf } from "./held-call";
import { approvalColumns, callColumns, type Question } from "./question";
import { lockUndecided } from "./undecided";

/** An edit that has been judged and previewed. */
export interface Revision {
  /** The request, and the revision of it that was edited. */
  of: { id: string; revision: number };
  question: Question;
  editedDigest: string;
}

/** Puts the edited call in the old one's place. Votes on earlier revisions stop counting, and no time is gained. */
export async function revise(
  context: Context,
  { db, record }: RecordedTransaction,
  actor: Actor,
  { of, question, editedDigest }: Revision,
): Promise<void> {
  const approval = await lockUndecided(context, db, actor, of);
  const { id: approvalId, call } = approval;
  const now = context.clock.now();

  const columns = callColumns(context, call.id, question, now);
  const expiresAt = new Date(Math.min(columns.expiresAt.getTime(), call.expiresAt.getTime()));
  await db.heldCall.updateMany({ where: { id: call.id }, data: { ...columns, expiresAt, editedDigest } });
  await db.approval.updateMany({
    where: { id: approvalId },
    data: { ...approvalColumns(context, approval, question, now), revision: { increment: 1 } },
  });

  const data = { ...question.details, reasons: question.reasons, approvalId };
  record({ kind: "call.edited", ...identityOf(call), actorId: actor.id, data });
  // To whoever was told of the request, its votes have changed: there are none.
  await notify(db, { type: "approval.voted", approvalId }, now);
  await signal(db, "call", call.id);
}
