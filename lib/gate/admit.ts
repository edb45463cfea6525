import { isClientTool } from "@/lib/connectors/client/settings";
import type { SourceFault } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { charge, refund, toCharges } from "@/lib/policy/budgets";
import type { Caller } from "./authenticate";
import { type AdmittedCall, type CallRequest, type Outcome, takeDetails } from "./call";
import { openingOf } from "./dispatch";
import { isInternalRead } from "./examine";
import { isForTheTerminal } from "./grounds";
import { hold } from "./hold";
import { type Judgement, judge, type Proposal } from "./judge";
import { liveLookups } from "./lookups";
import { answerWith, describeIssues } from "./messages";
import { type Judged, previewOf } from "./question";
import { Stopwatch } from "./stopwatch";
import { dispatchOnStanding, standingFor } from "./use-standing";

export type Admission =
  | { kind: "denied"; outcome: Outcome }
  /** `callId` is an earlier call's if this one joined it. */
  | { kind: "held"; callId: string }
  | { kind: "admitted"; call: AdmittedCall };

/** A call is judged again only when others have just used up a budget or a standing approval, which the next judgement sees. */
const MAX_JUDGEMENTS = 5;

/**
 * The first step of every call: grant, pin, schema, facts, decide, and hold if need be. When it resolves, a refusal
 * or a hold is on record, and so is an admitted call that can change anything, leaves the organisation or is run by its caller.
 */
export async function admit(
  context: Context,
  caller: Caller,
  request: CallRequest,
  id: string,
): Promise<Admission> {
  const proposal: Proposal = {
    id,
    entry: request.entry,
    agentId: caller.agent.id,
    run: caller.run,
    kind: request.kind ?? "tool",
    tool: request.tool,
    arguments: request.arguments,
    pin: request.pin,
    proposedAt: context.clock.now(),
  };
  const stopwatch = new Stopwatch({ authenticate: { outcome: "ok", micros: caller.micros } });

  for (let attempt = 0; attempt < MAX_JUDGEMENTS; attempt++) {
    // Reading the request may have taken long enough for the caller's snapshot to be out of date.
    const judgement = await judge(
      liveLookups(context),
      await context.snapshots.confirmed(),
      proposal,
      stopwatch,
    );
    const { call, decision, history } = judgement;

    // Joining comes before the verdict. A retry would otherwise run a second time if a rule had been
    // loosened meanwhile, or be denied by the very budget that its approved twin has spent.
    if (history.heldCallId) return join(context, judgement, history.heldCallId);
    if (!call) return deny(context, judgement, stopwatch);
    // Nobody is asked to approve a call that has no account to run with.
    const missing = context.sources.missingAccount(call.tool.sourceId, proposal);
    if (missing) return deny(context, judgement, stopwatch, missing);
    call.reference = request.reference;
    if (request.canAsk && isForTheTerminal(decision)) {
      call.mustAsk = decision.messages;
      call.unrecorded.askedInTerminal = true;
    } else if (decision.verdict === "hold") {
      const admission = await holdUnlessAllowed(context, { proposal, judgement, call });
      if (admission) return admission;
      continue;
    }

    if (decision.spends.length > 0) {
      call.charges = toCharges(context, decision.spends);
      if (!(await charge(context, context.db, call.charges))) continue;
    }
    if (!isInternalRead(call.tool) || isClientTool(call.tool)) await recordDispatch(context, call, judgement);
    return { kind: "admitted", call };
  }
  throw new GatehouseError("GATE_UNAVAILABLE", "The gate could not decide this call. Try again.");
}

/** `fault` is what stops a call that its judgement lets through. */
async function deny(
  context: Context,
  judgement: Judgement,
  stopwatch: Stopwatch,
  fault?: SourceFault,
): Promise<Admission> {
  const { identity, details, decision, issues } = judgement;
  const failedRules = issues.length > 0 ? issues.map((issue) => issue.rule) : undefined;
  await context.recorder.append({
    kind: "call.denied",
    ...identity,
    status: "denied",
    data: {
      ...details,
      ...(fault && { verdict: "deny", code: fault.code }),
      failedRules,
      steps: stopwatch.take(),
    },
  });
  const detail = fault?.message ?? (decision.messages.join(" ") || describeIssues(issues));
  return {
    kind: "denied",
    outcome: { id: identity.traceId, ...answerWith("denied", fault?.code ?? decision.code, detail) },
  };
}

async function join(context: Context, { identity }: Judgement, callId: string): Promise<Admission> {
  await context.recorder.append({ kind: "call.joined", ...identity, traceId: callId, data: {} });
  return { kind: "held", callId };
}

/** Undefined if the call must be judged again. */
async function holdUnlessAllowed(context: Context, judged: Judged): Promise<Admission | undefined> {
  const { call, judgement } = judged;
  const standing = await standingFor(context, judged);
  // Only its preview tells whether a call is too grave for a standing approval.
  const preview = standing && (await previewOf(context, judged));
  if (standing && !preview?.grave) {
    return (await dispatchOnStanding(context, judged, standing)) ? { kind: "admitted", call } : undefined;
  }

  const callId = await hold(context, judged, preview);
  return callId === call.identity.traceId ? { kind: "held", callId } : join(context, judgement, callId);
}

async function recordDispatch(context: Context, call: AdmittedCall, judgement: Judgement): Promise<void> {
  call.dispatched = true;
  try {
    await context.recorder.append({
      kind: "call.dispatched",
      ...call.identity,
      status: "running",
      data: takeDetails(call),
      ...openingOf(context, call, judgement),
    });
  } catch (error) {
    // The commit may have landed all the same.
    context.inFlight.unrecorded.add(call.identity.traceId);
    await refund(context, call.charges);
    throw error;
  }
  call.stopwatch.lap("record", "durable");
}
