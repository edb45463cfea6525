import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import { saveFinding } from "@/lib/flow/findings";
import { refund } from "@/lib/policy/budgets";
import { type CallDetails, type CallEntry, PAYLOAD } from "@/lib/records/entry";
import type { Answer, SettlingCall } from "./call";
import { takeDetails } from "./call";
import { capture, isSampled } from "./capture";
import type { Execution } from "./execute";
import { inspectAnswer } from "./inspect-answer";
import { answerWith } from "./messages";

export type FinalAnswer = Answer & { status: "done" | "failed" | "denied" | "unknown" };

/**
 * The last step: inspects the result and records the outcome. No result is released before its record is
 * durable. `keep` stores the answer for a caller who is not here, in the same transaction as the record.
 */
export async function settle(
  context: Context,
  call: SettlingCall,
  execution: Execution,
  keep?: (db: Transaction, answer: FinalAnswer) => Promise<unknown>,
): Promise<Answer> {
  const { answer, details, read, findings } = await inspectAnswer(
    context,
    call,
    execution,
    answerFor(execution, call),
  );
  if (execution.kind === "not_sent" || execution.kind === "pin_changed") await refund(context, call.charges);

  if (isSampled(context, call)) await capture(context, call, execution);

  const isUnknown = answer.status === "unknown";
  const callId = call.identity.traceId;
  const entry: CallEntry = {
    kind: "call.settled",
    ...call.identity,
    status: answer.status,
    data: mergeDetails(takeDetails(call), details),
    read,
  };
  if (isClientTool(call.tool)) entry.closesClearance = call.dispatched;
  else entry.closesDispatch = call.dispatched && !isUnknown;

  try {
    if (keep || isUnknown || findings.length > 0) {
      await context.recorder.transaction(async ({ db, record }) => {
        if (isUnknown) await db.dispatch.updateMany({ where: { callId }, data: { unknown: true } });
        if (findings.length > 0) await saveFinding(context, db, call.identity, findings);
        await keep?.(db, answer as FinalAnswer);
        record(entry);
      });
    } else {
      await context.recorder.append(entry);
    }
    if (read) context.flow.noteDurable(call.run.id, call.identity.tool, read);
    return answer;
  } catch (error) {
    if (call.dispatched) context.inFlight.unrecorded.add(callId);
    if (call.tool.effect === "read") throw error;
    context.log.error(`Recording the outcome of ${callId}`, error);
    return answerWith("unknown", "OUTCOME_UNKNOWN");
  }
}

/** An internal read has one record, which holds both its arguments and its result. */
function mergeDetails(judged: CallDetails, settled: CallDetails): CallDetails {
  const [before, after] = [judged[PAYLOAD], settled[PAYLOAD]];
  Object.assign(judged, settled);
  if (before && after) judged[PAYLOAD] = { arguments: before.arguments, result: after.result };
  return judged;
}

function answerFor(execution: Execution, call: SettlingCall): Answer {
  switch (execution.kind) {
    case "answered": {
      const { result } = execution;
      return result.isError === true
        ? { ...answerWith("failed", "TOOL_ERROR"), result }
        : { status: "done", result };
    }
    case "refused":
      return { ...answerWith("failed", "SOURCE_REFUSED"), error: execution.error };
    case "pin_changed":
      return answerWith("denied", "TOOL_QUARANTINED");
    case "effect_changed":
      return answerWith("failed", "EFFECT_CHANGED");
    case "not_sent": {
      const { code, message } = execution.fault;
      return answerWith("failed", code, code === "ACCOUNT_NOT_CONNECTED" ? message : undefined);
    }
    case "lost":
      return call.tool.effect === "read"
        ? answerWith("failed", execution.fault.code)
        : answerWith("unknown", "OUTCOME_UNKNOWN", `Cause: ${execution.fault.code}.`);
  }
}
