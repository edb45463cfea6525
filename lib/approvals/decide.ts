import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import type { Transaction } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import { endHeldCalls } from "./end";
import { IDENTITY_COLUMNS, identityOf, sealNote } from "./held-call";

export const decisionSchema = z.strictObject({
  decision: z.enum(["approve", "reject"]),
  reason: z.string().trim().max(2000).optional().describe("The agent receives it with a rejection."),
  revision: z.number().int().optional().describe("The revision that the person saw."),
});

/** Of any number of decisions on one approval, exactly one takes effect. The others are conflicts. */
export async function decideApproval(
  context: Context,
  actor: Actor,
  approvalId: string,
  input: unknown,
): Promise<void> {
  authorize(actor, "decide approvals");
  const { decision, reason, revision } = parseInput(decisionSchema, input);
  if (!isId("apr", approvalId)) throw notFound("approval");
  const status = decision === "approve" ? "approved" : "rejected";

  await context.recorder.transaction(async ({ db, record }) => {
    const approval = await db.approval.findUnique({
      where: { id: approvalId },
      select: { revision: true, call: { select: IDENTITY_COLUMNS } },
    });
    if (!approval) throw notFound("approval");
    if (revision !== undefined && revision !== approval.revision) {
      throw new GatehouseError("CONFLICT", "This request has changed since you saw it. Look at it again.");
    }

    const now = new Date(context.clock.now());
    const undecided = {
      id: approval.call.id,
      approvalId,
      status: "pending",
      expiresAt: { gt: now },
    } as const;
    const won = decision === "approve" ? await approve(db, undecided) : await reject(db, undecided, now);
    if (!won) throw await alreadySettled(db, approvalId);

    const sealedNote = reason ? sealNote(context.keys, approvalId, reason) : null;
    await db.approval.update({
      where: { id: approvalId },
      data: { status, decidedBy: actor.id, decidedAt: now, sealedNote },
    });
    record({
      kind: `call.${status}`,
      ...identityOf(approval.call),
      status: decision === "approve" ? "pending" : "rejected",
      actorId: actor.id,
      data: { approvalId },
    });
  });
}

async function approve(
  db: Transaction,
  undecided: Prisma.HeldCallWhereInput & { id: string },
): Promise<boolean> {
  const { count } = await db.heldCall.updateMany({ where: undecided, data: { status: "approved" } });
  await signal(db, "approved", undecided.id);
  await signal(db, "call", undecided.id);
  return count === 1;
}

async function reject(db: Transaction, undecided: Prisma.HeldCallWhereInput, now: Date): Promise<boolean> {
  const ended = await endHeldCalls(db, undecided, { status: "rejected", code: "APPROVAL_REJECTED" }, now);
  return ended.length === 1;
}

async function alreadySettled(db: Transaction, id: string): Promise<GatehouseError> {
  const { status } = await db.approval.findUniqueOrThrow({ where: { id } });
  const isOverdue = status === "pending" || status === "expired";
  return new GatehouseError(
    "CONFLICT",
    `This request ${isOverdue ? "has expired" : `was already ${status}`}.`,
  );
}
