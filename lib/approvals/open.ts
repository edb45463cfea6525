import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { Transaction } from "@/lib/db/client";
import type { HeldCall } from "@/lib/db/generated/client";
import { notify } from "@/lib/notifications/notify";
import type { RecordedTransaction } from "@/lib/records/recorder";
import { retireApprovals } from "./end";
import { identityOf } from "./held-call";
import { approvalColumns, callColumns, type Question } from "./question";

type Binding = Pick<HeldCall, "runId" | "tool" | "pin" | "argumentsDigest">;
export type NewHeldCall = Binding & Pick<HeldCall, "id" | "agentId">;

/** Calls with the same key are identical, and join one held call. */
export function openKeyOf({ runId, tool, pin, argumentsDigest }: Binding): string {
  return `${runId} ${tool} ${pin} ${argumentsDigest}`;
}

/** The id of an identical call that is held. If there is none, refuses a run that has no room for one more. */
export async function findTwinOrRoom(
  { limits }: Context,
  db: Transaction,
  call: Binding,
): Promise<string | undefined> {
  const [{ twinId, waiting }] = await db.$queryRaw<[{ twinId: string | null; waiting: number }]>`
    SELECT (SELECT id FROM held_calls WHERE open_key = ${openKeyOf(call)}) AS "twinId", count(*)::int AS waiting
    FROM held_calls WHERE run_id = ${call.runId} AND status IN ('pending', 'approved')`;
  if (twinId) return twinId;
  if (waiting < limits.pendingApprovalsPerRun) return undefined;
  throw new GatehouseError(
    "TOO_MANY_PENDING",
    `This run already has ${waiting} calls waiting for approval (limit pendingApprovalsPerRun).`,
  );
}

/** Holds the call, unless an identical one is already held. Returns the id of the one that is. `checkRoom` may refuse a new one. */
export function holdCall(
  context: Context,
  call: NewHeldCall,
  question: Question,
  checkRoom?: (db: Transaction) => Promise<void>,
): Promise<string> {
  return context.recorder.transaction(async (transaction) => {
    const { db } = transaction;
    // One at a time for each run, so that parallel calls cannot slip past its limit.
    await db.$executeRaw`SELECT pg_advisory_xact_lock(1, hashtext(${call.runId}))`;
    const twinId = await findTwinOrRoom(context, db, call);
    if (twinId) return twinId;
    await checkRoom?.(db);

    const now = context.clock.now();
    const approvalId = newId("apr", now);
    await db.heldCall.create({
      data: {
        ...call,
        approvalId,
        ...callColumns(context, call.id, question, now),
        openKey: openKeyOf(call),
        createdAt: new Date(now),
      },
      select: { id: true },
    });
    await askPeople(context, transaction, { ...call, approvalId }, question);
    return call.id;
  });
}

/**
 * Opens a new approval for a call that its last one no longer covers: an `approved` call that has gained a
 * reason to be held, or a `running` one that its source turned back untouched.
 */
export async function holdAgain(
  context: Context,
  call: HeldCall,
  status: "approved" | "running",
  question: Question,
): Promise<void> {
  await context.recorder.transaction(async (transaction) => {
    const now = context.clock.now();
    const approvalId = newId("apr", now);
    const reopened = await transaction.db.heldCall.updateMany({
      where: { id: call.id, status, approvalId: call.approvalId },
      data: { status: "pending", approvalId, ...callColumns(context, call.id, question, now) },
    });
    if (reopened.count === 0) return;
    await retireApprovals(transaction.db, [call.id], new Date(now));
    await askPeople(context, transaction, { ...call, approvalId }, question, status === "running");
  });
}

async function askPeople(
  context: Context,
  { db, record }: RecordedTransaction,
  call: NewHeldCall & { approvalId: string },
  question: Question,
  closesDispatch = false,
): Promise<void> {
  const now = context.clock.now();
  const { approvalId } = call;
  const approval = { id: approvalId, callId: call.id, createdAt: new Date(now) };
  await db.approval.create({
    data: { ...approval, ...approvalColumns(context, approval, question, now) },
    select: { id: true },
  });

  const data = { ...question.details, reasons: question.reasons, approvalId };
  record({ kind: "call.held", ...identityOf(call), status: "pending", data, closesDispatch });
  await notify(db, { type: "approval.requested", approvalId }, now);
}
