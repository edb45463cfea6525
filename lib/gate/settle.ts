import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import type { JsonObject } from "@/lib/json/value";
import { refund } from "@/lib/policy/budgets";
import type { CallEntry } from "@/lib/records/entry";
import type { AdmittedCall, Answer } from "./call";
import { takeDetails } from "./call";
import type { Execution } from "./execute";
import { answerWith } from "./messages";
import { summarizeResult } from "./summaries";

export type FinalAnswer = Answer & { status: "done" | "failed" | "denied" | "unknown" };

/**
 * The last step: inspects the result and records the outcome. No result is released before its record is
 * durable. `keep` stores the answer for a caller who is not here, in the same transaction as the record.
 */
export async function settle(
  context: Context,
  call: AdmittedCall,
  execution: Execution,
  keep?: (db: Transaction, answer: FinalAnswer) => Promise<unknown>,
): Promise<Answer> {
  const answer = answerFor(execution, call) as FinalAnswer;
  const result = answer.result && summarizeResult(context.keys, answer.result);
  if (result) call.stopwatch.lap("inspect", "passed");
  if (answer.result && call.notices.length > 0) answer.result = withNotices(answer.result, call.notices);
  if (execution.kind === "not_sent" || execution.kind === "pin_changed") await refund(context, call.charges);

  const isUnknown = answer.status === "unknown";
  const callId = call.identity.traceId;
  const entry: CallEntry = {
    kind: "call.settled",
    ...call.identity,
    status: answer.status,
    data: Object.assign(takeDetails(call), { code: answer.code, result }),
    closesDispatch: call.dispatched && !isUnknown,
  };

  try {
    if (keep || isUnknown) {
      await context.recorder.transaction(async ({ db, record }) => {
        if (isUnknown) await db.dispatch.updateMany({ where: { callId }, data: { unknown: true } });
        await keep?.(db, answer);
        record(entry);
      });
    } else {
      await context.recorder.append(entry);
    }
    return answer;
  } catch (error) {
    if (call.dispatched) context.inFlight.unrecorded.add(callId);
    if (call.tool.effect === "read") throw error;
    context.log.error(`Recording the outcome of ${callId}`, error);
    return answerWith("unknown", "OUTCOME_UNKNOWN");
  }
}

/** They come last, so that the source's own content stays where clients look for it. */
function withNotices(result: JsonObject, notices: string[]): JsonObject {
  const { content } = result;
  return Array.isArray(content)
    ? { ...result, content: [...content, { type: "text", text: notices.join("\n") }] }
    : result;
}

function answerFor(execution: Execution, call: AdmittedCall): Answer {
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
    case "not_sent":
      return answerWith("failed", execution.fault.code);
    case "lost":
      return call.tool.effect === "read"
        ? answerWith("failed", execution.fault.code)
        : answerWith("unknown", "OUTCOME_UNKNOWN", `Cause: ${execution.fault.code}.`);
  }
}
