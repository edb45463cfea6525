import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import type { HeldCall } from "@/lib/db/generated/client";
import { charge, toCharges } from "@/lib/policy/budgets";
import type { RecordedTransaction } from "@/lib/records/recorder";
import { type AdmittedCall, takeDetails } from "./call";
import { openingOf } from "./dispatch";
import type { Judgement } from "./judge";

/** Something that lets one call through, and that other processes compete for. */
interface Permit {
  /** One conditional update. */
  take(db: Transaction): Promise<boolean>;
  giveBack(db: Transaction): Promise<unknown>;
  /** Records the dispatch. */
  announce(transaction: RecordedTransaction): Promise<void>;
}

/** Commits a call's permit, its budgets and its record together. False if the permit or a budget has gone. */
export async function commitDispatch(
  context: Context,
  { decision }: Judgement,
  call: AdmittedCall,
  permit: Permit,
): Promise<boolean> {
  call.charges = toCharges(context, decision.spends);
  try {
    await context.recorder.transaction(async (transaction) => {
      const { db } = transaction;
      if (!(await permit.take(db))) return;
      if (!(await charge(context, db, call.charges))) return void (await permit.giveBack(db));
      call.dispatched = true;
      await permit.announce(transaction);
    });
  } catch (error) {
    // The commit may have landed all the same.
    if (call.dispatched) context.inFlight.unrecorded.add(call.identity.traceId);
    throw error;
  }
  call.stopwatch.lap("record", "durable");
  return call.dispatched;
}

/**
 * Takes an approved call for this process. False if it has expired, been cancelled or been taken, or if it
 * must be judged again for lack of budget.
 */
export function claim(
  context: Context,
  { id, approvalId, argumentsDigest }: HeldCall,
  judgement: Judgement,
  call: AdmittedCall,
): Promise<boolean> {
  return commitDispatch(context, judgement, call, {
    async take(db) {
      const { count } = await db.heldCall.updateMany({
        where: { id, approvalId, status: "approved", expiresAt: { gt: new Date(context.clock.now()) } },
        data: { status: "running" },
      });
      return count === 1;
    },
    giveBack: (db) => db.heldCall.updateMany({ where: { id }, data: { status: "approved" } }),
    async announce({ db, record }) {
      const { unknownCallIds } = judgement.history;
      if (unknownCallIds.length > 0) {
        // The person who approved was told of these, so they hold up no later call. A trial clears only its own.
        const runId = call.run.triedBy && call.run.id;
        await db.dispatch.deleteMany({ where: { callId: { in: unknownCallIds }, unknown: true, runId } });
      }
      if (isClientTool(call.tool)) {
        // A clearance is the only answer that its caller gets, so from here on an identical call is a new request.
        await db.heldCall.update({
          where: { id },
          data: { openKey: null, deliveredAt: new Date(context.clock.now()) },
        });
      }
      const { steps, policyVersion, rules, shadowRules } = takeDetails(call);
      record({
        kind: "call.dispatched",
        ...call.identity,
        status: "running",
        data: { steps, policyVersion, rules, shadowRules, approvalId: approvalId ?? undefined },
        ...openingOf(context, call, { argumentsDigest, wasHeld: true }),
      });
    },
  });
}
