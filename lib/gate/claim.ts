import type { Context } from "@/lib/context";
import type { HeldCall } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import { charge, toCharges } from "@/lib/policy/budgets";
import { type AdmittedCall, takeDetails } from "./call";
import type { Judgement } from "./judge";

/**
 * Takes an approved call for this process, by one conditional update, and commits its budgets and its record with
 * that. False if it has expired, been cancelled or been taken, or if it must be judged again for lack of budget.
 */
export async function claim(
  context: Context,
  held: HeldCall,
  { decision, history }: Judgement,
  call: AdmittedCall,
): Promise<boolean> {
  const { id, approvalId, argumentsDigest } = held;
  call.charges = toCharges(context, decision.spends);
  try {
    await context.recorder.transaction(async ({ db, record }) => {
      const { count } = await db.heldCall.updateMany({
        where: { id, approvalId, status: "approved", expiresAt: { gt: new Date(context.clock.now()) } },
        data: { status: "running" },
      });
      if (count === 0) return;
      if (!(await charge(context, db, call.charges))) {
        await db.heldCall.updateMany({ where: { id }, data: { status: "approved" } });
        return signal(db, "approved", id);
      }

      call.dispatched = true;
      // The person who approved was told of these, so they hold up no later call. A trial clears only its own.
      const runId = call.run.triedBy && call.run.id;
      await db.dispatch.deleteMany({
        where: { callId: { in: history.unknownCallIds }, unknown: true, runId },
      });
      const { steps, policyVersion, rules, shadowRules } = takeDetails(call);
      record({
        kind: "call.dispatched",
        ...call.identity,
        status: "running",
        data: { steps, policyVersion, rules, shadowRules, approvalId: approvalId ?? undefined },
        opensDispatch: argumentsDigest,
      });
      await signal(db, "call", id);
    });
  } catch (error) {
    // The commit may have landed all the same.
    if (call.dispatched) context.inFlight.unrecorded.add(id);
    throw error;
  }
  call.stopwatch.lap("record", "durable");
  return call.dispatched;
}
