import { holdCall } from "@/lib/approvals/open";
import type { Context } from "@/lib/context";
import { isGatehouseError } from "@/lib/core/errors";
import type { Caller } from "./authenticate";
import type { AdmittedCall, CallRequest, Outcome } from "./call";
import { takeDetails } from "./call";
import { type Clearance, type Denial, isInternalRead, judge } from "./judge";
import { answerWith, describeIssues } from "./messages";
import { Stopwatch } from "./stopwatch";

export type Admission =
  | { kind: "denied"; outcome: Outcome }
  /** `callId` is an earlier call's if this one joined it. */
  | { kind: "held"; callId: string }
  | { kind: "admitted"; call: AdmittedCall };

/**
 * The first step of every call: grant, pin, schema, decide, and hold if need be. When it resolves, a refusal or a hold
 * is on record, and so is an admitted call that can change anything or leaves the organisation.
 */
export async function admit(
  context: Context,
  caller: Caller,
  request: CallRequest,
  id: string,
): Promise<Admission> {
  const { agent, run } = caller;
  const { entry, kind = "tool", tool } = request;
  const proposal = { id, entry, agentId: agent.id, run, kind, tool, arguments: request.arguments };
  const stopwatch = new Stopwatch({ authenticate: { outcome: "ok", micros: caller.micros } });
  // Reading the request may have taken long enough for the caller's snapshot to be out of date.
  const judgement = await judge(context, await context.snapshots.confirmed(), proposal, stopwatch);

  if (judgement.verdict === "deny") return deny(context, judgement, stopwatch);

  // Joining comes before the verdict: were the tool reclassified meanwhile, the call would otherwise run twice.
  const { heldCallId } = judgement.history;
  if (heldCallId) return join(context, judgement.call, heldCallId);
  if (judgement.verdict === "hold") return hold(context, judgement, entry);

  if (!isInternalRead(judgement.call.tool)) await recordDispatch(context, judgement);
  return { kind: "admitted", call: judgement.call };
}

async function deny(context: Context, denial: Denial, stopwatch: Stopwatch): Promise<Admission> {
  const { identity, details, code, issues } = denial;
  const failedRules = issues.length > 0 ? issues.map((issue) => issue.rule) : undefined;
  await context.recorder.append({
    kind: "call.denied",
    ...identity,
    status: "denied",
    data: { ...details, code, failedRules, steps: stopwatch.take() },
  });
  return {
    kind: "denied",
    outcome: { id: identity.traceId, ...answerWith("denied", code, describeIssues(issues)) },
  };
}

async function join(context: Context, call: AdmittedCall, callId: string): Promise<Admission> {
  await context.recorder.append({ kind: "call.joined", ...call.identity, traceId: callId, data: {} });
  return { kind: "held", callId };
}

async function hold(
  context: Context,
  { call, reasons, argumentsDigest }: Clearance,
  entry: string,
): Promise<Admission> {
  const { traceId: id, agentId, runId, tool } = call.identity;
  const details = { ...takeDetails(call), reasons };
  try {
    const callId = await holdCall(
      context,
      { id, agentId, runId, tool, argumentsDigest, pin: call.offer.pin, effect: call.tool.effect },
      { kind: call.tool.kind, entry, arguments: call.arguments, run: call.run },
      details,
    );
    return callId === id ? { kind: "held", callId } : await join(context, call, callId);
  } catch (error) {
    if (isGatehouseError(error) && error.code === "TOO_MANY_PENDING") {
      const data = { ...details, code: error.code };
      await context.recorder.append({ kind: "call.denied", ...call.identity, status: "denied", data });
    }
    throw error;
  }
}

async function recordDispatch(context: Context, { call, argumentsDigest }: Clearance): Promise<void> {
  call.dispatched = true;
  try {
    await context.recorder.append({
      kind: "call.dispatched",
      ...call.identity,
      status: "running",
      data: takeDetails(call),
      opensDispatch: argumentsDigest,
    });
  } catch (error) {
    // The commit may have landed all the same.
    context.inFlight.unrecorded.add(call.identity.traceId);
    throw error;
  }
  call.stopwatch.lap("record", "durable");
}
