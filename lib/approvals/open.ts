import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { HeldCall } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import type { CallDetails } from "@/lib/records/entry";
import type { RecordedTransaction } from "@/lib/records/recorder";
import { type HeldRequest, identityOf, sealRequest, UNSTARTED } from "./held-call";

type Binding = Pick<HeldCall, "runId" | "tool" | "pin" | "argumentsDigest">;
type NewHeldCall = Binding & Pick<HeldCall, "id" | "agentId" | "effect" | "publicMessage">;

/** Calls with the same key are identical, and join one held call. */
export function openKeyOf({ runId, tool, pin, argumentsDigest }: Binding): string {
  return `${runId} ${tool} ${pin} ${argumentsDigest}`;
}

/** Holds the call, unless an identical one is already held. Returns the id of the one that is. */
export function holdCall(
  context: Context,
  call: NewHeldCall,
  request: HeldRequest,
  details: CallDetails & { reasons: string[] },
): Promise<string> {
  const { clock, keys, limits } = context;
  const openKey = openKeyOf(call);

  return context.recorder.transaction(async (transaction) => {
    const { db } = transaction;
    // One at a time for each run, so that parallel calls cannot slip past its limit.
    await db.$executeRaw`SELECT pg_advisory_xact_lock(1, hashtext(${call.runId}))`;

    const held = await db.heldCall.findUnique({ where: { openKey }, select: { id: true } });
    if (held) return held.id;

    const waiting = await db.heldCall.count({ where: { runId: call.runId, status: { in: UNSTARTED } } });
    if (waiting >= limits.pendingApprovalsPerRun) {
      throw new GatehouseError(
        "TOO_MANY_PENDING",
        `This run already has ${waiting} calls waiting for approval (limit pendingApprovalsPerRun).`,
      );
    }

    const now = clock.now();
    // Once a run has ended, nobody could collect the result.
    const expiresAt = Math.min(now + limits.approvalSeconds * SECOND, request.run.expiresAt ?? Infinity);
    await db.heldCall.create({
      data: {
        ...call,
        openKey,
        sealedRequest: sealRequest(keys, call.id, request),
        createdAt: new Date(now),
        expiresAt: new Date(expiresAt),
      },
      select: { id: true },
    });
    await askPeople(transaction, call, details, now);
    return call.id;
  });
}

/** Opens a new approval for an approved call, which has since gained a reason to be held. */
export async function holdAgain(
  context: Context,
  call: HeldCall,
  request: HeldRequest,
  details: CallDetails & { reasons: string[] },
): Promise<void> {
  await context.recorder.transaction(async (transaction) => {
    const reopened = await transaction.db.heldCall.updateMany({
      where: { id: call.id, status: "approved", approvalId: call.approvalId },
      data: {
        status: "pending",
        effect: call.effect,
        publicMessage: call.publicMessage,
        sealedRequest: sealRequest(context.keys, call.id, request),
      },
    });
    if (reopened.count === 1) await askPeople(transaction, call, details, context.clock.now());
  });
}

async function askPeople(
  { db, record }: RecordedTransaction,
  call: NewHeldCall,
  details: CallDetails & { reasons: string[] },
  now: number,
): Promise<void> {
  const approvalId = newId("apr", now);
  await db.approval.create({
    data: { id: approvalId, callId: call.id, reasons: details.reasons, createdAt: new Date(now) },
  });
  await db.heldCall.updateMany({ where: { id: call.id }, data: { approvalId } });
  record({ kind: "call.held", ...identityOf(call), status: "pending", data: { ...details, approvalId } });
  await signal(db, "call", call.id);
}
