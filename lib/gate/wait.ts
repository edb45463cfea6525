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
import { isRunByCaller } from "./client/entries";
import { openAnswer } from "./kept-answer";
import { answerWith } from "./messages";
import { startApproved } from "./start-approved";
import { attend } from "./waiters";
import { CallWatch, hasLeft } from "./watch";

/** `wait` is for the person. Once they have approved, the source gets this much longer. */
export const TIME_TO_RUN = 10 * SECOND;

const WAS_CLEARED: AwaitedCall["status"][] = ["running", "done", "failed", "unknown"];

export function deadlineFor(context: Context, caller: Caller, attendance: Attendance): number {
  return context.clock.now() + (attendance.waitSeconds ?? caller.agent.waitSeconds) * SECOND;
}

/**
 * Waits for a held call of the caller's run, and answers with its outcome or with "pending". A caller that
 * runs the tool itself passes `claim`, which is tried once the call is approved.
 */
export function awaitHeldCall<Claimed = never>(
  context: Context,
  caller: Caller,
  callId: string,
  attendance: Attendance,
  claim?: () => Promise<Claimed | undefined>,
): Promise<Outcome | NoInfer<Claimed>> {
  attendance.onHeld?.();
  return attend(context, callId, attendance, () => awaitOutcome(context, caller, callId, attendance, claim));
}

async function awaitOutcome<Claimed>(
  context: Context,
  caller: Caller,
  callId: string,
  attendance: Attendance,
  claim?: () => Promise<Claimed | undefined>,
): Promise<Outcome | Claimed> {
  const deadline = deadlineFor(context, caller, attendance);
  const watch = new CallWatch(context, callId, attendance);

  try {
    for (;;) {
      const call = await readAwaitedCall(context, callId);
      if (!call) throw notFound("call in this run");
      const ids = { id: callId, approvalId: call.approvalId ?? undefined };
      // Nobody will hear this answer, so it counts neither as "pending" nor as a delivery.
      if (hasLeft(attendance)) return { ...ids, ...pendingAnswer(call) };
      if (claim && call.deliveredAt && WAS_CLEARED.includes(call.status)) {
        return { ...ids, ...answerWith("denied", "APPROVAL_USED") };
      }
      if (hasEnded(call.status)) return { ...ids, ...(await deliver(context, caller, call, call.status)) };
      if (call.status === "approved" && claim) {
        const claimed = await claim();
        if (claimed) return claimed;
      } else if (call.status === "approved") {
        if (isRunByCaller(context, call.tool)) return { ...ids, ...answerWith("pending", "CALL_APPROVED") };
        startApproved(context, callId);
      }

      const giveUpAt = call.status === "pending" || claim ? deadline : deadline + TIME_TO_RUN;
      if (context.stopping.aborted || context.clock.now() >= giveUpAt) {
        await notePendingHeard(context, call);
        return { ...ids, ...pendingAnswer(call, claim !== undefined) };
      }
      attendance.onWaiting?.(call);
      await watch.sleepUntil(giveUpAt);
    }
  } finally {
    watch.close();
  }
}

function pendingAnswer(call: AwaitedCall, callerRunsIt = false): Answer {
  return call.status === "pending" || callerRunsIt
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
