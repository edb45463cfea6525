import type { Context } from "@/lib/context";
import type { Transaction } from "@/lib/db/client";
import { type HeldRequest, readRequest } from "../held-call";
import { openSummary } from "../kept-preview";
import { groundsOf } from "../question";
import type { OpenApproval } from "../undecided";
import { type Candidate, decidesAlone, whyNeverStanding } from "./cover";

export async function candidateOf(
  context: Context,
  db: Transaction,
  approval: OpenApproval,
): Promise<Candidate & Pick<HeldRequest, "restorations">> {
  const { agentId, tool, pin } = approval.call;
  const { arguments: args, restorations } = await readRequest(context.keys, db, approval.callId);
  return { agentId, tool, pin, arguments: args, restorations, ...groundsOf(approval) };
}

/** Why this person cannot allow calls like this request's. Undefined if they can. */
export async function whyNoStanding(
  context: Context,
  db: Transaction,
  personId: string,
  approval: OpenApproval,
): Promise<string | undefined> {
  if (openSummary(context.keys, approval)?.grave) return "A call this grave always needs a person.";
  const grounds = groundsOf(approval);
  const never = whyNeverStanding(grounds);
  if (never || (await decidesAlone(db, personId, { ...grounds, agentId: approval.call.agentId })))
    return never;
  return "Only someone who may approve such calls alone, before any escalation, can allow like calls.";
}

export function toolOf({ snapshots }: Context, { tool }: Pick<Candidate, "tool">) {
  return snapshots.latest.tools.find(({ exposedName }) => exposedName === tool);
}
