import { findTwinOrRoom, holdCall, type NewHeldCall, openKeyOf } from "@/lib/approvals/open";
import type { Preview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { isGatehouseError } from "@/lib/core/errors";
import { takeDetails } from "./call";
import { type Judged, previewOf, questionOf } from "./question";

/**
 * Previews a call and holds it, unless an identical one is held or about to be. Returns the id of the one
 * that is. `known` is its preview, if that has been worked out already.
 */
export async function hold(context: Context, judged: Judged, known?: Preview): Promise<string> {
  const { call, judgement } = judged;
  const { traceId: id, agentId, runId, tool } = call.identity;
  const held = { id, agentId, runId, tool, pin: call.offer.pin, argumentsDigest: judgement.argumentsDigest };

  const { holding } = context.inFlight;
  const openKey = openKeyOf(held);
  let opening = holding.get(openKey);
  if (!opening) {
    opening = open(context, held, judged, known).finally(() => holding.delete(openKey));
    holding.set(openKey, opening);
  }

  try {
    return await opening;
  } catch (error) {
    if (isGatehouseError(error) && error.code === "TOO_MANY_PENDING") {
      const data = { ...judgement.details, ...takeDetails(call), code: error.code };
      await context.recorder.append({ kind: "call.denied", ...call.identity, status: "denied", data });
    }
    throw error;
  }
}

async function open(context: Context, held: NewHeldCall, judged: Judged, known?: Preview): Promise<string> {
  // Asked again under a lock. This spares the source a preview that nobody would see.
  const twinId = await findTwinOrRoom(context, context.db, held);
  if (twinId) return twinId;

  const preview = known ?? (await previewOf(context, judged));
  judged.call.stopwatch.lap("preview", preview.enforcement.enforced ? "enforced" : "not enforced");
  return holdCall(context, held, questionOf(context, judged, preview));
}
