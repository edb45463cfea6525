import { markDelivered } from "@/lib/approvals/end";
import { type EndStatus, hasEnded, openNote } from "@/lib/approvals/held-call";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { notFound } from "@/lib/core/errors";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { actingAgent } from "./acting-agent";
import type { Caller } from "./authenticate";
import { type AwaitedCall, readAwaitedCall } from "./awaited-call";
import type { Answer, Attendance, Outcome } from "./call";
import { openAnswer } from "./kept-answer";
import { answerWith } from "./messages";
import { startApproved } from "./start-approved";
import { attend } from "./waiters";
import { CallWatch, hasLeft } from "./watch";

/** `wait` is for the person. Once they have approved, the source gets this much longer. */
export const TIME_TO_RUN = 10 * SECOND;

export function deadlineFor(context: Context, caller: Caller, attendance: Attendance): number {
  return context.clock.now() + (attendance.waitSeconds ?? caller.agent.waitSeconds) * SECOND;
}

/** Waits for a held call of the caller's run, and answers with its outcome or with "pending". */
export function awaitHeldCall(
  context: Context,
  caller: Caller,
  callId: string,
  attendance: Attendance,
): Promise<Outcome> {
  const deadline = deadlineFor(context, caller, attendance);
  attendance.onHeld?.();
  return attend(context, callId, attendance, () =>
    awaitOutcome(context, caller, callId, attendance, deadline),
  );
}

async function awaitOutcome(
  context: Context,
  caller: Caller,
  callId: string,
  attendance: Attendance,
  deadline: number,
): Promise<Outcome> {
  const watch = new CallWatch(context, callId, attendance);

  try {
    for (;;) {
      const call = await readAwaitedCall(context, callId);
      if (!call) throw notFound("call in this run");
      const ids = { id: callId, approvalId: call.approvalId ?? undefined };
      // Nobody will hear this answer, so it counts neither as "pending" nor as a delivery.
      if (hasLeft(attendance)) return { ...ids, ...pendingAnswer(call) };
      if (hasEnded(call.status)) return { ...ids, ...(await deliver(context, caller, call, call.status)) };
      if (call.status === "approved") startApproved(context, callId);

      const giveUpAt = call.status === "pending" ? deadline : deadline + TIME_TO_RUN;
      if (context.stopping.aborted || context.clock.now() >= giveUpAt) {
        await notePendingHeard(context, call);
        return { ...ids, ...pendingAnswer(call) };
      }
      attendance.onWaiting?.(call);
      await watch.sleepUntil(giveUpAt);
    }
  } finally {
    watch.close();
  }
}

function pendingAnswer(call: AwaitedCall): Answer {
  return call.status === "pending"
    ? answerWith("pending", "APPROVAL_PENDING", call.publicMessage)
    : answerWith("pending", "CALL_RUNNING");
}

/** From here on, approval runs the call even though nobody is waiting. */
async function notePendingHeard({ db }: Context, call: AwaitedCall): Promise<void> {
  if (call.heardPending) return;
  await db.$executeRaw`UPDATE held_calls SET heard_pending = true WHERE id = ${call.id}`;
}

async function deliver(
  context: Context,
  caller: Caller,
  call: AwaitedCall,
  status: EndStatus,
): Promise<Answer> {
  const { db, keys } = context;
  const { sealedAnswer } = await db.heldCall.findUniqueOrThrow({
    where: { id: call.id },
    select: { sealedAnswer: true },
  });
  // An agent that hears of a grant calls the tool at once.
  if (call.tool === REQUEST_TOOL) await context.snapshots.refresh();
  if (sealedAnswer) {
    // The agent may have been paused or revoked while it waited.
    const agentStatus = actingAgent(await context.snapshots.confirmed(), caller.agent.id, caller.run)?.status;
    if (agentStatus !== "active") return { status, code: call.code ?? undefined, message: RESULT_WITHHELD };
  }
  if (!call.deliveredAt) await markDelivered(context, call.id);
  if (sealedAnswer) return openAnswer(keys, call.id, sealedAnswer);
  if (status === "done") return { status, message: RESULT_GONE };

  if (status === "denied") return answerWith(status, call.code, call.publicMessage);

  const rejection =
    status === "rejected" && (await db.approval.findFirst({ where: { callId: call.id, status } }));
  const reason = rejection && openNote(keys, rejection);
  return answerWith(status, call.code, reason ? `Their reason: ${reason}` : undefined);
}

export const RESULT_GONE = "This call has run. Its result is no longer kept.";
const RESULT_WITHHELD = "This call has ended. Its result is withheld while the agent is paused or revoked.";
