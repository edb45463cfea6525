import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import { admit } from "./admit";
import type { Caller } from "./authenticate";
import type { Answer, CallRequest, Outcome } from "./call";
import { execute } from "./execute";
import { settle } from "./settle";
import { awaitHeldCall } from "./wait";

/** For a caller that has to find the outcome again later. */
interface Bookkeeping {
  onHeld(callId: string): Promise<unknown>;
  keep(db: Transaction, answer: Answer): Promise<unknown>;
}

/** Admit, execute, settle. A held call takes the last two steps once it is approved. */
export async function runPipeline(
  context: Context,
  caller: Caller,
  request: CallRequest,
  id: string,
  bookkeeping?: Bookkeeping,
): Promise<Outcome> {
  const admission = await admit(context, caller, request, id);

  switch (admission.kind) {
    case "denied":
      await bookkeeping?.keep(context.db, admission.outcome);
      return admission.outcome;
    case "held":
      await bookkeeping?.onHeld(admission.callId);
      return awaitHeldCall(context, caller, admission.callId, request);
    case "admitted": {
      const execution = await execute(context, admission.call, request.channel);
      return { id, ...(await settle(context, admission.call, execution, bookkeeping?.keep)) };
    }
  }
}
