import type { CallerChannel, Delivery } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import type { AdmittedCall } from "./call";
import { inspectorOf } from "./inspector";
import { receiptsFor } from "./receipts";

export type Execution = Delivery | { kind: "pin_changed" };

/** The second step: sends the call to its source. Never rejects. */
export async function execute(
  context: Context,
  call: AdmittedCall,
  channel: CallerChannel = {},
): Promise<Execution> {
  const sourceCall = {
    offer: call.offer,
    arguments: call.arguments,
    content: call.tool.content,
    effect: call.tool.effect,
    receipts: receiptsFor(context, call),
    idempotencyKey: call.identity.traceId,
    runId: call.run.id,
    agentId: call.identity.agentId,
    run: call.run,
    channel: inspectorOf(context, call).watch(channel),
    guard: call.guard,
    traceparent:
      call.tool.zone === "internal"
        ? context.telemetry.spans?.traceparentOf(call.identity.traceId)
        : undefined,
  };

  let execution = await context.sources.call(call.tool.sourceId, sourceCall);
  if (maySendAgain(execution, call)) execution = await context.sources.call(call.tool.sourceId, sourceCall);
  call.stopwatch.lap(
    "execute",
    "fault" in execution ? execution.fault.code : execution.kind.replace("_", " "),
  );
  return execution;
}

/** A dropped connection gets one more try, but what may have been delivered is sent again only if it is a read. */
function maySendAgain(execution: Execution, call: AdmittedCall): boolean {
  if (!("fault" in execution)) return false;
  // A 401 does not prove that nothing was done.
  if (execution.fault.code === "TOKEN_REFUSED") return call.tool.effect === "read";
  if (execution.fault.code !== "SOURCE_UNAVAILABLE") return false;
  return execution.kind === "not_sent" || call.tool.effect === "read";
}
