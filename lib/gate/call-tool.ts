import type { Context } from "@/lib/context";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import type { Caller } from "./authenticate";
import type { CallRequest, Outcome } from "./call";
import { collectCall } from "./collect";
import { callOnce } from "./idempotency";
import { answerWith } from "./messages";
import { runPipeline } from "./pipeline";
import { requestTool } from "./requests/request-tool";
import { readWaitArguments, WAIT_TOOL, WITHDRAW_TOOL } from "./wait-tool";
import { withdrawCall } from "./withdraw";

/**
 * The whole pipeline, for adapters whose calls the gate executes. A judged call resolves, whatever its
 * status. It rejects with a `GatehouseError` past a limit, and when the gate cannot decide or record.
 */
export async function callTool(
  context: Context,
  caller: Caller,
  request: CallRequest,
  idempotencyKey?: string,
): Promise<Outcome> {
  const { inFlight } = context;
  const id = newId("call", context.clock.now());
  const inFlightNow = inFlight.enter(caller.run.id);
  try {
    if (context.stopping.aborted)
      throw new GatehouseError("GATE_UNAVAILABLE", "The gate is stopping. Try again.");
    if (inFlightNow > context.limits.callsInFlightPerRun) await refuseOverLimit(context, caller, request, id);

    const isTool = (request.kind ?? "tool") === "tool";
    if (isTool && request.tool === WITHDRAW_TOOL) {
      return await withdrawCall(context, caller, readWaitArguments(request.arguments));
    }
    if (isTool && request.tool === WAIT_TOOL) {
      return await collectCall(context, caller, readWaitArguments(request.arguments), request);
    }
    if (isTool && request.tool === REQUEST_TOOL) return await requestTool(context, caller, request, id);
    return idempotencyKey === undefined
      ? await runPipeline(context, caller, request, id)
      : await callOnce(context, caller, request, { id, idempotencyKey });
  } catch (error) {
    if (isGatehouseError(error)) throw error;
    context.log.error(`The call ${id}`, error);
    throw new GatehouseError("GATE_UNAVAILABLE", "The gate could not decide or record this call. Try again.");
  } finally {
    inFlight.leave(caller.run.id);
  }
}

async function refuseOverLimit(
  context: Context,
  caller: Caller,
  request: CallRequest,
  id: string,
): Promise<never> {
  const code = "TOO_MANY_CALLS";
  await context.recorder.append({
    kind: "call.denied",
    traceId: id,
    agentId: caller.agent.id,
    runId: caller.run.id,
    tool: caller.snapshot.toolsByName[request.kind ?? "tool"].get(request.tool)?.exposedName ?? null,
    status: "denied",
    data: { entry: request.entry, verdict: "deny", code },
  });
  throw new GatehouseError(code, answerWith("denied", code).message ?? code);
}
