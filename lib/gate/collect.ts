import type { Context } from "@/lib/context";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import type { CallDetails, TraceStatus } from "@/lib/records/entry";
import type { Caller } from "./authenticate";
import { readAwaitedCall } from "./awaited-call";
import type { Attendance, Outcome } from "./call";
import { answerWith } from "./messages";
import { awaitHeldCall, RESULT_GONE } from "./wait";

const NO_CALL = "call in this run";

/** The outcome of an earlier call, by its own id or its approval's. Another run's call does not exist. */
export async function collectCall(
  context: Context,
  caller: Caller,
  id: string,
  attendance: Attendance,
): Promise<Outcome> {
  const outcome = await findOutcome(context, caller, await callIdOf(context, id), attendance);
  if (!outcome) throw notFound(NO_CALL);
  return outcome;
}

/** Agents may name a call by its approval's id. */
export async function callIdOf({ db }: Context, id: string): Promise<string> {
  if (isId("call", id)) return id;
  const approval =
    isId("apr", id) && (await db.approval.findUnique({ where: { id }, select: { callId: true } }));
  if (!approval) throw notFound(NO_CALL);
  return approval.callId;
}

export async function findOutcome(
  context: Context,
  caller: Caller,
  callId: string,
  attendance: Attendance,
): Promise<Outcome | undefined> {
  const { db } = context;
  const runId = caller.run.id;
  if ((await readAwaitedCall(context, callId))?.runId === runId) {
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
