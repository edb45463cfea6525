import { openRequest } from "@/lib/approvals/held-call";
import { maskedView } from "@/lib/approvals/shown";
import type { OpenApproval } from "@/lib/approvals/undecided";
import type { ApprovalDetail } from "@/lib/approvals/views";
import type { Context } from "@/lib/context";
import { notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { stringifyJson } from "@/lib/json/stringify";
import type { TraceDetail } from "./trace-schemas";

// A drill has no records. What a card or a trace would read from them is borrowed from the request that it is modelled on.

/** The request under the ids by which its records are found. */
export async function asRecorded(
  { db }: Context,
  approval: ApprovalDetail,
  { call: { drillModelId: callId } }: OpenApproval,
): Promise<ApprovalDetail> {
  const model = callId && (await db.approval.findFirst({ where: { callId }, orderBy: { id: "asc" } }));
  return model ? { ...approval, id: model.id, callId: model.callId } : approval;
}

/** Stands in for the trace of an open drill. Any other call without records is not found. */
export async function coverTrace(
  context: Context,
  id: string,
  readTrace: (id: string) => Promise<TraceDetail>,
): Promise<TraceDetail> {
  const drill = isId("call", id) ? await context.db.heldCall.findUnique({ where: { id } }) : null;
  if (!drill?.drillModelId || !drill.sealedRequest) throw notFound("trace");

  const { records, ...model } = await readTrace(drill.drillModelId);
  const at = drill.createdAt.toISOString();
  const approvalId = drill.approvalId ?? undefined;
  const request = openRequest(context.keys, id, drill.sealedRequest);
  const shown = maskedView(context, request.restorations)(request.arguments);
  const held = records.slice(0, 1).map((record) => ({
    ...record,
    at,
    approvalId,
    payload: record.payload && {
      arguments: { ...record.payload.arguments, text: stringifyJson(shown), cut: false },
    },
  }));
  const micros = Object.values(held[0]?.steps ?? {}).reduce((sum, step) => sum + step.micros, 0);
  const times = { startedAt: at, updatedAt: at, micros };
  return { ...model, ...times, id, status: "pending", code: held[0]?.code, approvalId, records: held };
}
