import type { Context } from "@/lib/context";
import type { JsonObject } from "@/lib/json/value";
import { admit } from "../admit";
import type { Caller } from "../authenticate";
import type { AdmittedCall, CallRequest, Outcome } from "../call";
import { editNotice } from "../edit-notice";
import { asCallInFlight } from "../enter";
import { claimApproved } from "../start-approved";
import { awaitHeldCall } from "../wait";
import type { ClientEntry } from "./entries";

export interface ClientRequest extends Omit<CallRequest, "entry" | "kind" | "channel"> {
  entry: ClientEntry;
}

/** Permission to run one call, now, with exactly these arguments. */
export interface Cleared {
  status: "cleared";
  id: string;
  arguments: JsonObject;
  /** Lines that the agent is to read beside the result. */
  notices: string[];
  approvalId?: string;
  /** Only for a caller that `canAsk`: the person at the terminal has to agree first. The messages of the rules that ask. */
  mustAsk?: string[];
}

/**
 * Judges a call that its caller will run, and waits for a person if it is held. Anything but `cleared` means that it
 * must not run. A clearance is on record before it is given, and one approval clears one caller.
 */
export function admitClientCall(
  context: Context,
  caller: Caller,
  request: ClientRequest,
): Promise<Cleared | Outcome> {
  return asCallInFlight(context, caller, request, async (id) => {
    const admission = await admit(context, caller, request, id);
    if (admission.kind === "denied") return admission.outcome;
    if (admission.kind === "admitted") return clear(admission.call);

    return awaitHeldCall(context, caller, admission.callId, request, async () => {
      const claimed = await claimApproved(context, admission.callId, request);
      if (!claimed) return undefined;
      const { call, proposal } = claimed.judged;
      const edited = editNotice(context, proposal);
      if (edited) call.notices.unshift(edited);
      return { ...clear(call), approvalId: claimed.held.approvalId ?? undefined };
    });
  });
}

function clear({ identity, arguments: args, notices, mustAsk }: AdmittedCall): Cleared {
  return { status: "cleared", id: identity.traceId, arguments: args, notices, mustAsk };
}
