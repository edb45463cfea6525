import { endHeldCalls } from "@/lib/approvals/end";
import { identityOf, openRequest } from "@/lib/approvals/held-call";
import { holdAgain } from "@/lib/approvals/open";
import type { CallerChannel } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import type { HeldCall } from "@/lib/db/generated/client";
import { signal } from "@/lib/db/signals";
import type { CallDetails } from "@/lib/records/entry";
import { takeDetails } from "./call";
import { execute } from "./execute";
import { type Clearance, judge } from "./judge";
import { sealAnswer } from "./kept-answer";
import { settle } from "./settle";
import { Stopwatch } from "./stopwatch";
import { hasLeft } from "./watch";

/**
 * Runs a held call in the background if it is approved and someone still wants it. It is safe to ask
 * any number of times, in any number of processes: one conditional update lets one of them through.
 */
export function startApproved(context: Context, callId: string): void {
  const { starting } = context.inFlight;
  const underWay = starting.get(callId);
  if (underWay) underWay.askedAgain = true;
  if (underWay || context.stopping.aborted) return;

  const attempt = { askedAgain: false };
  starting.set(callId, attempt);
  context.inFlight.enter(callId);
  runIfApproved(context, callId)
    .catch((error) => context.log.error(`Starting the approved call ${callId}`, error))
    .finally(() => {
      starting.delete(callId);
      if (attempt.askedAgain) startApproved(context, callId);
      context.inFlight.leave(callId);
    });
}

async function runIfApproved(context: Context, callId: string): Promise<void> {
  const held = await context.db.heldCall.findUnique({
    where: { id: callId, status: "approved" },
    include: { approvals: { where: { status: "approved" }, select: { reasons: true } } },
  });
  if (!held?.sealedRequest || !held.approvalId || !isWanted(context, held)) return;
  const request = openRequest(context.keys, callId, held.sealedRequest);

  const sourceId = context.snapshots.latest.toolsByName[request.kind].get(held.tool)?.sourceId;
  const sourceFault = sourceId && (await context.sources.recheck(sourceId));
  if (!(await context.snapshots.refresh())) return;

  const stopwatch = new Stopwatch();
  const proposal = { ...request, id: callId, agentId: held.agentId, tool: held.tool };
  const judgement = await judge(context, context.snapshots.latest, proposal, stopwatch);
  if (judgement.verdict === "deny") return deny(context, held, judgement.code, { steps: stopwatch.take() });
  const { call, reasons } = judgement;
  if (call.offer.pin !== held.pin) return deny(context, held, "TOOL_CHANGED", takeDetails(call));

  const approvedReasons = held.approvals.flatMap((approval) => approval.reasons);
  if (reasons.some((reason) => !approvedReasons.includes(reason))) {
    const details = { ...takeDetails(call), reasons };
    return holdAgain(context, { ...held, effect: call.tool.effect }, held.approvalId, details);
  }

  // While its source is down the call stays approved, and is tried again until it expires.
  if (sourceFault || !isWanted(context, held) || !(await claim(context, held, judgement))) return;

  const execution = await execute(context, call, channelOfWaiter(context, callId));
  await settle(context, call, execution, (db, answer) =>
    endHeldCalls(
      db,
      // Another process may have taken this one for dead meanwhile. The real outcome is better news.
      { id: callId, status: { in: ["running", "unknown"] } },
      {
        status: answer.status,
        code: answer.code ?? null,
        sealedAnswer: sealAnswer(context.keys, callId, answer),
      },
      new Date(context.clock.now()),
    ),
  );
}

/** A caller that left before it heard "pending" believes that the call is over. */
function isWanted(context: Context, held: HeldCall): boolean {
  return held.heardPending || presentWaiter(context, held.id) !== undefined;
}

function presentWaiter(context: Context, callId: string) {
  return [...(context.inFlight.waiters.get(callId) ?? [])].find((waiter) => !hasLeft(waiter));
}

/** A waiter hears the call's progress and questions, but cannot cancel what others may be waiting for. */
function channelOfWaiter(context: Context, callId: string): CallerChannel {
  const { onProgress, onLog, capabilities, ask } = presentWaiter(context, callId)?.channel ?? {};
  return { onProgress, onLog, capabilities, ask };
}

async function claim(context: Context, held: HeldCall, { call, history }: Clearance): Promise<boolean> {
  const { id, approvalId, argumentsDigest } = held;
  let won = false;
  try {
    await context.recorder.transaction(async ({ db, record }) => {
      const { count } = await db.heldCall.updateMany({
        where: { id, approvalId, status: "approved", expiresAt: { gt: new Date(context.clock.now()) } },
        data: { status: "running" },
      });
      won = count === 1;
      if (!won) return;

      // The person who approved was told of these, so they hold up no later call.
      await db.dispatch.deleteMany({ where: { callId: { in: history.unknownCallIds }, unknown: true } });
      record({
        kind: "call.dispatched",
        ...call.identity,
        status: "running",
        data: { steps: takeDetails(call).steps, approvalId: approvalId ?? undefined },
        opensDispatch: argumentsDigest,
      });
      await signal(db, "call", id);
    });
  } catch (error) {
    // The commit may have landed all the same.
    if (won) context.inFlight.unrecorded.add(id);
    throw error;
  }
  call.dispatched = won;
  call.stopwatch.lap("record", "durable");
  return won;
}

async function deny(context: Context, held: HeldCall, code: string, details: CallDetails): Promise<void> {
  await context.recorder.transaction(async ({ db, record }) => {
    const now = new Date(context.clock.now());
    const ended = await endHeldCalls(
      db,
      { id: held.id, status: "approved" },
      { status: "denied", code },
      now,
    );
    if (ended.length === 0) return;
    record({
      kind: "call.denied",
      ...identityOf(held),
      status: "denied",
      data: { steps: details.steps, code },
    });
  });
}
