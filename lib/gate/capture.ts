import { concealArguments } from "@/lib/catalog/overlay/conceal";
import type { Context } from "@/lib/context";
import { saveCapture } from "@/lib/records/captures";
import type { SettlingCall } from "./call";
import type { Execution } from "./execute";

export function isSampled(
  { snapshots, clock }: Context,
  { identity }: { identity: { agentId: string } },
): boolean {
  const window = snapshots.latest.captureWindows.get(identity.agentId);
  return window !== undefined && window.until.getTime() > clock.now() && Math.random() * 100 < window.percent;
}

/**
 * Keeps what was sent and what came back, before any masking. The source's line has already hidden its credentials
 * in the result, and a fixed argument may be one too. Never rejects: the call's outcome does not depend on it.
 */
export async function capture(context: Context, call: SettlingCall, execution: Execution): Promise<void> {
  try {
    await saveCapture(context, call.identity, {
      arguments: concealArguments(call.arguments, call.tool.overlaid?.overlay),
      result: "result" in execution ? execution.result : "error" in execution ? execution.error : undefined,
    });
  } catch (error) {
    context.log.error(`Capturing ${call.identity.traceId}`, error);
  }
}
