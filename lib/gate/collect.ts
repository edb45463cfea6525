import type { Context } from "@/lib/context";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import type { CallDetails, TraceStatus } from "@/lib/records/entry";
import type { Caller } from "./authenticate";
import type { Attendance, Outcome } from "./call";
import { answerWith } from "./messages";
import { awaitHeldCall, RESULT_GONE } from "./wait";

/** The outcome of an earlier call, by its own id or its approval's. Another run's call does not exist. */
export async function collectCall(
  context: Context,
  caller: Caller,
  id: string,
  attendance: Attendance,
): Promise<Outcome> {
  const outcome =
    (isId("call", id) || isId("apr", id)) && (await findOutcome(context, caller, id, attendance));
  if (!outcome) throw notFound("call in this run");
  return outcome;
}

export async function findOutcome(
  context: Context,
  caller: Caller,
  id: string,
  attendance: Attendance,
): Promise<Outcome | undefined> {
  const { db } = context;
  const runId = caller.run.id;
  const callId = isId("apr", id) ? (await db.approval.findUnique({ where: { id } }))?.callId : id;
  if (!callId) return undefined;

  if (await db.heldCall.count({ where: { id: callId, runId } })) {
    return awaitHeldCall(context, caller, callId, attendance);
  }

  // A call that was never held has only its records, which hold no result.
  const records = await db.record.findMany({ where: { traceId: callId }, orderBy: { seq: "asc" } });
  const last = records.find((record) => record.kind === "call.settled") ?? records.at(-1);
  if (last?.runId !== runId) return undefined;

  const status = last.status as TraceStatus;
  if (status === "running") return { id: callId, ...answerWith("pending", "CALL_RUNNING") };
  if (status === "done") return { id: callId, status, message: RESULT_GONE };
  return { id: callId, ...answerWith(status, (last.data as CallDetails).code) };
}
