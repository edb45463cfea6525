import { cancelHeldCalls } from "@/lib/approvals/end";
import type { Context } from "@/lib/context";
import type { Caller } from "./authenticate";
import type { Outcome } from "./call";
import { callIdOf, collectCall } from "./collect";

/**
 * Takes back a held call of the caller's run, by its own id or its approval's, and answers with how it stands.
 * That is `cancelled` unless the call had already started or ended, in which case nothing changes.
 */
export async function withdrawCall(context: Context, caller: Caller, id: string): Promise<Outcome> {
  const callId = await callIdOf(context, id);
  const where = { id: callId, runId: caller.run.id };
  await context.recorder.transaction((transaction) =>
    cancelHeldCalls(transaction, where, "CALL_WITHDRAWN", new Date(context.clock.now())),
  );
  return collectCall(context, caller, callId, { waitSeconds: 0 });
}
