import { endHeldCalls } from "@/lib/approvals/end";
import { identityOf, openRequest } from "@/lib/approvals/held-call";
import { holdAgain } from "@/lib/approvals/open";
import type { Context } from "@/lib/context";
import type { HeldCall } from "@/lib/db/generated/client";
import { canonicalJson } from "@/lib/json/canonical";
import type { CallDetails } from "@/lib/records/entry";
import { takeDetails } from "./call";
import { claim } from "./claim";
import { execute } from "./execute";
import { heldRequestOf, proposalOf } from "./held-request";
import { judge } from "./judge";
import { sealAnswer } from "./kept-answer";
import { liveLookups } from "./lookups";
import { settle } from "./settle";
import { Stopwatch } from "./stopwatch";
import { belongsElsewhere, channelOfWaiter, isWanted } from "./waiters";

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
    include: { approvals: { where: { status: "approved" }, select: { reasons: true, decidedAt: true } } },
  });
  if (!held?.sealedRequest || !isWanted(context, held)) return;
  const approvedAt = Math.max(...held.approvals.map(({ decidedAt }) => Number(decidedAt)));
  if (belongsElsewhere(context, held, approvedAt)) return;
  const request = openRequest(context.keys, callId, held.sealedRequest);

  const sourceId = context.snapshots.latest.toolsByName[request.kind].get(held.tool)?.sourceId;
  const sourceFault = sourceId && (await context.sources.recheck(sourceId));
  if (!(await context.snapshots.refresh())) return;

  const stopwatch = new Stopwatch();
  const proposal = proposalOf(held, request);
  const judgement = await judge(liveLookups(context), context.snapshots.latest, proposal, stopwatch);
  const { call, decision } = judgement;
  const publicMessage = decision.messages.join(" ") || null;
  if (!call || call.offer.pin !== held.pin) {
    const { policyVersion, rules } = judgement.details;
    const details = { code: decision.code ?? "TOOL_CHANGED", policyVersion, rules, steps: stopwatch.take() };
    return deny(context, held, details, call ? null : publicMessage);
  }

  const approvedReasons = held.approvals.flatMap((approval) => approval.reasons);
  const hasNewReason = decision.reasons.some((reason) => !approvedReasons.includes(reason));
  const argumentsDiffer = canonicalJson(call.arguments) !== canonicalJson(request.arguments);
  if (hasNewReason || argumentsDiffer) {
    const reasons = argumentsDiffer ? [...decision.reasons, "arguments_changed"] : decision.reasons;
    const renewed = { ...held, effect: call.tool.effect, publicMessage };
    return holdAgain(context, renewed, heldRequestOf(proposal, call), { ...takeDetails(call), reasons });
  }

  // While its source is down the call stays approved, and is tried again until it expires.
  if (sourceFault || !isWanted(context, held) || !(await claim(context, held, judgement, call))) return;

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

async function deny(
  context: Context,
  held: HeldCall,
  details: CallDetails & { code: string },
  publicMessage: string | null,
): Promise<void> {
  await context.recorder.transaction(async ({ db, record }) => {
    const ending = { status: "denied", code: details.code, publicMessage } as const;
    const ended = await endHeldCalls(
      db,
      { id: held.id, status: "approved" },
      ending,
      new Date(context.clock.now()),
    );
    if (ended.length > 0)
      record({ kind: "call.denied", ...identityOf(held), status: "denied", data: details });
  });
}
