import type { Context } from "@/lib/context";
import { DAY, HOUR, MINUTE } from "@/lib/core/clock";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Transaction } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";
import { followUp, notify } from "@/lib/notifications/notify";
import type { RecordedTransaction } from "@/lib/records/recorder";
import { type EndStatus, IDENTITY_COLUMNS, identityOf, UNSTARTED } from "./held-call";

export const KEPT_AFTER_DELIVERY = 10 * MINUTE;
const KEPT_UNDELIVERED = DAY;
/** Later than this, an identical call means "do it again", and an old answer would mislead. */
const JOINABLE_AFTER_END = HOUR;

/** These ran nothing, for a reason that may pass. An identical call is judged afresh, and not told old news. */
const NOT_JOINABLE: EndStatus[] = ["cancelled", "denied"];

interface Ending {
  status: EndStatus;
  code: string | null;
  publicMessage?: string | null;
  sealedAnswer?: Sealed;
}

/**
 * Ends the held calls that `where` matches, by one conditional update: of two that compete for a
 * call, one finds that it no longer matches. Erases their arguments and previews, and returns them.
 */
export async function endHeldCalls(
  db: Transaction,
  where: Prisma.HeldCallWhereInput,
  ending: Ending,
  now: Date,
) {
  const ended = await db.heldCall.updateManyAndReturn({
    where,
    data: {
      ...ending,
      openKey: NOT_JOINABLE.includes(ending.status) ? null : undefined,
      sealedRequest: null,
      endedAt: now,
      eraseAt: new Date(now.getTime() + KEPT_UNDELIVERED),
    },
    select: { ...IDENTITY_COLUMNS, drill: true },
  });
  const ids = ended.map(({ id }) => id);
  await retireApprovals(db, ids, now);
  return ended;
}

/** Erases the previews of these calls, and tells those who heard of an approval what came of it. */
export async function retireApprovals(db: Transaction, callIds: string[], now: Date): Promise<void> {
  if (callIds.length === 0) return;
  const approvals = await db.$queryRaw<{ id: string; wasAnnounced: boolean }[]>`
    UPDATE approvals SET sealed_preview = NULL, escalate_at = NULL WHERE call_id = ANY (${callIds})
    RETURNING id,
      status = 'approved' AND EXISTS (SELECT FROM deliveries WHERE approval_id = approvals.id) AS "wasAnnounced"`;
  for (const { id, wasAnnounced } of approvals) if (wasAnnounced) await followUp(db, id, now);
}

export function cancelHeldCalls(
  transaction: RecordedTransaction,
  where: Prisma.HeldCallWhereInput,
  code: "AGENT_PAUSED" | "AGENT_REVOKED" | "SOURCE_PAUSED" | "GATE_PAUSED" | "CALL_WITHDRAWN" | "DRILL",
  now: Date,
): Promise<void> {
  return withdraw(transaction, where, { status: "cancelled", code }, now);
}

export async function expireHeldCalls(context: Context): Promise<void> {
  const now = new Date(context.clock.now());
  const overdue = { expiresAt: { lte: now } };
  if (!(await context.db.heldCall.count({ where: { ...overdue, status: { in: UNSTARTED } } }))) return;

  await context.recorder.transaction((transaction) =>
    withdraw(transaction, overdue, { status: "expired", code: "APPROVAL_EXPIRED" }, now),
  );
}

/** Ends calls that have not started, and takes their questions out of the inbox. */
async function withdraw(
  { db, record }: RecordedTransaction,
  where: Prisma.HeldCallWhereInput,
  { status, code }: { status: "expired" | "cancelled"; code: string },
  now: Date,
): Promise<void> {
  const ended = await endHeldCalls(db, { ...where, status: { in: UNSTARTED } }, { status, code }, now);
  if (ended.length === 0) return;
  const ids = ended.map((call) => call.id);
  const unanswered = await db.approval.updateManyAndReturn({
    where: { callId: { in: ids }, status: "pending" },
    data: { status },
    select: { id: true },
  });
  for (const { id } of unanswered) await notify(db, { type: "approval.ended", approvalId: id }, now);
  // A caller that never heard of the hold is owed no news of its end: its retry is a new request.
  await db.heldCall.updateMany({ where: { id: { in: ids }, heardPending: false }, data: { openKey: null } });
  for (const call of ended.filter(({ drill }) => !drill))
    record({ kind: `call.${status}`, ...identityOf(call), status, data: { code } });
}

/** From its first delivery on, an identical call is a new request, and the answer has ten minutes left. */
export async function markDelivered(context: Context, callId: string): Promise<void> {
  const now = context.clock.now();
  const eraseAt = new Date(now + KEPT_AFTER_DELIVERY);

  await context.recorder.transaction(async ({ db, record }) => {
    const [call] = await db.heldCall.updateManyAndReturn({
      where: { id: callId, deliveredAt: null, eraseAt: { not: null } },
      data: { openKey: null, deliveredAt: new Date(now), eraseAt },
      select: IDENTITY_COLUMNS,
    });
    if (call) record({ kind: "call.collected", ...identityOf(call), data: {} });
  });
}

export async function eraseOldAnswers({ db, clock }: Context): Promise<void> {
  const now = clock.now();
  await db.heldCall.updateMany({
    where: { eraseAt: { lte: new Date(now) } },
    data: { openKey: null, sealedAnswer: null, eraseAt: null },
  });
  await db.heldCall.updateMany({
    where: { openKey: { not: null }, endedAt: { lte: new Date(now - JOINABLE_AFTER_END) } },
    data: { openKey: null },
  });
}
