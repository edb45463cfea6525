import type { Context } from "@/lib/context";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { Caller } from "./authenticate";
import type { CallRequest } from "./call";
import { answerWith } from "./messages";

type Arrival = Pick<CallRequest, "entry" | "kind" | "tool">;

/**
 * Gives `work` the id of a new call, and counts it among its run's calls in flight. Rejects with a `GatehouseError`
 * past a limit, and when the gate cannot decide or record.
 */
export async function asCallInFlight<Result extends { id: string; status: string; code?: string }>(
  context: Context,
  caller: Caller,
  arrival: Arrival,
  work: (id: string) => Promise<Result>,
): Promise<Result> {
  const { inFlight } = context;
  const id = newId("call", context.clock.now());
  const inFlightNow = inFlight.enter(caller.run.id);
  const { spans } = context.telemetry;
  spans?.begin(id, caller, "execute_tool");
  try {
    if (context.stopping.aborted)
      throw new GatehouseError("GATE_UNAVAILABLE", "The gate is stopping. Try again.");
    if (inFlightNow > context.limits.callsInFlightPerRun) await refuseOverLimit(context, caller, arrival, id);
    const outcome = await work(id);
    spans?.end(id, outcome);
    return outcome;
  } catch (error) {
    spans?.end(id, { status: "failed", code: isGatehouseError(error) ? error.code : "GATE_UNAVAILABLE" });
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
  arrival: Arrival,
  id: string,
): Promise<never> {
  const code = "TOO_MANY_CALLS";
  await context.recorder.append({
    kind: "call.denied",
    traceId: id,
    agentId: caller.agent.id,
    runId: caller.run.id,
    tool: caller.snapshot.toolsByName[arrival.kind ?? "tool"].get(arrival.tool)?.exposedName ?? null,
    status: "denied",
    data: { entry: arrival.entry, verdict: "deny", code },
  });
  throw new GatehouseError(code, answerWith("denied", code).message ?? code);
}
