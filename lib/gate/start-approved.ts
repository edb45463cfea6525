import { consentOf } from "@/lib/approvals/consent";
import { endHeldCalls } from "@/lib/approvals/end";
import { type HeldRequest, identityOf, openRequest } from "@/lib/approvals/held-call";
import { openPreview } from "@/lib/approvals/kept-preview";
import { holdAgain } from "@/lib/approvals/open";
import type { HoldReason } from "@/lib/approvals/reasons";
import { asksForOthers, requirementsOf } from "@/lib/approvals/requirements";
import type { Context } from "@/lib/context";
import type { Approval, HeldCall } from "@/lib/db/generated/client";
import { canonicalJson } from "@/lib/json/canonical";
import type { CallDetails } from "@/lib/records/entry";
import type { CallRequest } from "./call";
import { claim } from "./claim";
import { isClientEntry } from "./client/entries";
import { groundsFor } from "./grounds";
import { proposalOf } from "./held-request";
import { judge } from "./judge";
import { liveLookups } from "./lookups";
import { type Judged, previewOf, questionOf } from "./question";
import { runClaimed } from "./run-claimed";
import { Stopwatch } from "./stopwatch";
import { belongsElsewhere, isWanted } from "./waiters";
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
  runIfApproved(context, callId, attempt)
    .catch((error) => context.log.error(`Starting the approved call ${callId}`, error))
    .finally(() => {
      starting.delete(callId);
      if (attempt.askedAgain) startApproved(context, callId);
      context.inFlight.leave(callId);
    });
}

async function runIfApproved(
  context: Context,
  callId: string,
  attempt: { askedAgain: boolean },
): Promise<void> {
  const claimed = await claimApproved(context, callId);
  if (!claimed) return;
  // Whoever has asked so far wanted this very start.
  attempt.askedAgain = false;
  await runClaimed(context, claimed.held, claimed.judged);
}

/**
 * Judges an approved call again and takes it for this process. Undefined if it is not, or no longer, ours to take.
 * A tool that its caller runs is claimed only for `runner`, a caller who is here to hear the clearance.
 */
export async function claimApproved(
  context: Context,
  callId: string,
  runner?: CallRequest,
): Promise<{ held: HeldCall; judged: Judged } | undefined> {
  const held = await context.db.heldCall.findUnique({ where: { id: callId, status: "approved" } });
  if (!held?.sealedRequest || !held.approvalId) return;
  const wanted = () => (runner ? !hasLeft(runner) : isWanted(context, held));
  if (!wanted()) return;
  const request = openRequest(context.keys, callId, held.sealedRequest);
  if (isClientEntry(request.entry) !== (runner !== undefined)) return;
  const approval = await context.db.approval.findUniqueOrThrow({ where: { id: held.approvalId } });
  if (belongsElsewhere(context, held, Number(approval.decidedAt))) return;

  const sourceId = context.snapshots.latest.toolsByName[request.kind].get(held.tool)?.sourceId;
  const sourceFault = sourceId && (await context.sources.recheck(sourceId));
  if (!(await context.snapshots.refresh())) return;

  const stopwatch = new Stopwatch();
  const proposal = proposalOf(held, request);
  const judgement = await judge(liveLookups(context), context.snapshots.latest, proposal, stopwatch);
  const { call, decision } = judgement;
  if (!call || call.offer.pin !== held.pin) {
    const { policyVersion, rules } = judgement.details;
    const details = { code: decision.code ?? "TOOL_CHANGED", policyVersion, rules, steps: stopwatch.take() };
    await deny(context, held, details, (!call && decision.messages.join(" ")) || null);
    return;
  }

  const judged = { proposal, judgement, call };
  const changes = changesSince(approval, request, judged);
  if (changes.length > 0 || decision.reasons.some((reason) => !approval.reasons.includes(reason))) {
    const question = questionOf(context, judged, await previewOf(context, judged), changes);
    await holdAgain(context, held, "approved", question);
    return;
  }

  // While its source is down the call stays approved, and is tried again until it expires.
  if (sourceFault) return;
  call.guard = openPreview(context.keys, approval)?.effect.guard;
  call.consent = await consentOf(context.db, approval);
  call.reference = runner?.reference;
  return wanted() && (await claim(context, held, judgement, call)) ? { held, judged } : undefined;
}

/** What the rules have made different from the call that was approved. */
function changesSince(approval: Approval, request: HeldRequest, { judgement, call }: Judged): HoldReason[] {
  const changes: HoldReason[] = [];
  if (canonicalJson(call.arguments) !== canonicalJson(request.arguments)) changes.push("arguments_changed");
  const { requirements } = groundsFor(judgement);
  const known = requirements.filter(({ rule }) => approval.reasons.includes(`rule:${rule}`));
  if (asksForOthers(known, requirementsOf(approval))) changes.push("approvers_changed");
  return changes;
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
