import type { HeldRequest } from "@/lib/approvals/held-call";
import type { HeldCall } from "@/lib/db/generated/client";
import type { AdmittedCall } from "./call";
import type { Proposal } from "./judge";

/** The approver sees the arguments that would run. The agent's own are kept too, if they differ. */
export function heldRequestOf(proposal: Proposal, call: AdmittedCall): HeldRequest {
  const { kind, entry, run, proposedAt } = proposal;
  const proposedArguments = proposal.arguments === call.arguments ? undefined : proposal.arguments;
  return { kind, entry, run, proposedAt, arguments: call.arguments, proposedArguments };
}

export function proposalOf({ id, agentId, tool }: HeldCall, request: HeldRequest): Proposal {
  const { kind, entry, run, proposedAt } = request;
  return {
    id,
    agentId,
    tool,
    kind,
    entry,
    run,
    proposedAt,
    arguments: request.proposedArguments ?? request.arguments,
  };
}
