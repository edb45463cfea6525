import type { HeldRequest } from "@/lib/approvals/held-call";
import type { HeldCall } from "@/lib/db/generated/client";
import type { AdmittedCall } from "./call";
import type { Proposal } from "./judge";

/** Once a person has edited a call, theirs are the arguments that are judged. */
export type HeldProposal = Proposal & Pick<HeldRequest, "editedFrom">;

/** The approver sees the arguments that would run. Those that were proposed are kept too, if they differ. */
export function heldRequestOf(proposal: HeldProposal, call: AdmittedCall): HeldRequest {
  const { kind, entry, run, proposedAt, editedFrom } = proposal;
  const proposedArguments = proposal.arguments === call.arguments ? undefined : proposal.arguments;
  const { arguments: args, restorations } = call;
  return { kind, entry, run, proposedAt, arguments: args, proposedArguments, restorations, editedFrom };
}

export function proposalOf(
  { id, agentId, tool, pin }: Pick<HeldCall, "id" | "agentId" | "tool"> & Pick<Proposal, "pin">,
  request: HeldRequest,
): HeldProposal {
  const { kind, entry, run, proposedAt, editedFrom } = request;
  return {
    id,
    agentId,
    tool,
    pin,
    kind,
    entry,
    run,
    proposedAt,
    arguments: request.proposedArguments ?? request.arguments,
    editedFrom,
  };
}
