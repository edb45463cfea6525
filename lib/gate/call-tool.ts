import type { Context } from "@/lib/context";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import type { Caller } from "./authenticate";
import type { CallRequest, Outcome } from "./call";
import { collectCall } from "./collect";
import { asCallInFlight } from "./enter";
import { callOnce } from "./idempotency";
import { runPipeline } from "./pipeline";
import { requestTool } from "./requests/request-tool";
import { readWaitArguments, WAIT_TOOL, WITHDRAW_TOOL } from "./wait-tool";
import { withdrawCall } from "./withdraw";

/**
 * The whole pipeline, for adapters whose calls the gate executes. A judged call resolves, whatever its
 * status. It rejects with a `GatehouseError` past a limit, and when the gate cannot decide or record.
 */
export function callTool(
  context: Context,
  caller: Caller,
  request: CallRequest,
  idempotencyKey?: string,
): Promise<Outcome> {
  return asCallInFlight(context, caller, request, (id) => {
    const isTool = (request.kind ?? "tool") === "tool";
    if (isTool && request.tool === WITHDRAW_TOOL) {
      return withdrawCall(context, caller, readWaitArguments(request.arguments));
    }
    if (isTool && request.tool === WAIT_TOOL) {
      return collectCall(context, caller, readWaitArguments(request.arguments), request);
    }
    if (isTool && request.tool === REQUEST_TOOL) return requestTool(context, caller, request, id);
    return idempotencyKey === undefined
      ? runPipeline(context, caller, request, id)
      : callOnce(context, caller, request, { id, idempotencyKey });
  });
}
