import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import type { Transaction } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";
import { requirementsOf } from "./requirements";
import { mayDecide } from "./rights";

const query = {
  omit: { sealedPreview: true },
  include: { call: { omit: { sealedRequest: true, sealedAnswer: true } } },
} as const;

export type OpenApproval = Prisma.ApprovalGetPayload<typeof query>;

/** A request that one person may decide, with the requirements that their approval counts for. */
export type Undecided = OpenApproval & { countsFor: number[] };

/** Holds the row on which votes, edits, the start, expiry and pauses compete, until the transaction ends. */
export async function lockCallOf(db: Transaction, approvalId: string): Promise<void> {
  await db.$executeRaw`
    SELECT FROM held_calls WHERE id = (SELECT call_id FROM approvals WHERE id = ${approvalId}) FOR NO KEY UPDATE`;
}

export function findApproval(db: Transaction, id: string): Promise<OpenApproval | null> {
  return db.approval.findUnique({ where: { id }, ...query });
}

export function isOpen({ status, call }: OpenApproval, now: number): boolean {
  return status === "pending" && call.expiresAt.getTime() > now;
}

/** Refuses unless the actor may decide this request, it is still open, and `revision`, if given, is its latest. */
export async function readUndecided(
  context: Context,
  db: Transaction,
  actor: Actor,
  { id, revision }: { id: string; revision?: number },
): Promise<Undecided> {
  const approval = isId("apr", id) && (await findApproval(db, id));
  if (!approval) throw notFound("approval");

  const terms = { agentId: approval.call.agentId, requirements: requirementsOf(approval) };
  const right = await mayDecide(db, actor, terms);
  if (!right.allowed) throw new GatehouseError("FORBIDDEN", right.why);

  if (!isOpen(approval, context.clock.now())) {
    const isOverdue = approval.status === "pending" || approval.status === "expired";
    const state = isOverdue ? "has expired" : `was already ${approval.status}`;
    throw new GatehouseError("CONFLICT", `This request ${state}.`);
  }
  if (revision !== undefined && revision !== approval.revision) {
    throw new GatehouseError("CONFLICT", "This request has changed since you saw it. Look at it again.");
  }
  return { ...approval, countsFor: right.countsFor };
}

/** The same within a transaction, for which what it returns then stays true. */
export async function lockUndecided(
  context: Context,
  db: Transaction,
  actor: Actor,
  seen: { id: string; revision?: number },
): Promise<Undecided> {
  if (isId("apr", seen.id)) await lockCallOf(db, seen.id);
  return readUndecided(context, db, actor, seen);
}
