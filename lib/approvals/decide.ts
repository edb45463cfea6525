import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { type Ballot, channelOf, decisionSchema, revisionSeen } from "./decision";
import { type Revision, revise } from "./revise";
import { grantStanding } from "./standing/grant";
import { releaseWaiting } from "./standing/release";
import { lockUndecided } from "./undecided";
import { castVote, type VoteOutcome } from "./vote";

/**
 * Approves or rejects a request as it stands. Decisions take turns, so however many arrive at once there
 * is one outcome, and those that come too late are conflicts. To edit as well, use `submitDecision`.
 */
export async function decideApproval(
  context: Context,
  actor: Actor,
  approvalId: string,
  input: unknown,
  channel = channelOf(actor),
): Promise<VoteOutcome> {
  return submitBallot(context, approvalId, { ...parseInput(decisionSchema, input), actor, channel });
}

/** The edit, the vote and the standing approval all take effect, or none does. */
export async function submitBallot(
  context: Context,
  id: string,
  ballot: Ballot,
  edit?: Revision,
): Promise<VoteOutcome> {
  const { actor, standing: wanted } = ballot;
  const { outcome, standing } = await context.recorder.transaction(async (transaction) => {
    const { db } = transaction;
    if (edit) await revise(context, transaction, actor, edit);
    const approval = await lockUndecided(context, db, actor, {
      id,
      revision: edit ? undefined : revisionSeen(ballot),
    });
    if (approval.call.tool === REQUEST_TOOL && ballot.decision === "approve") {
      throw new GatehouseError("FORBIDDEN", "Open this request in the console, to pick its tool.");
    }
    return {
      standing:
        wanted &&
        !approval.call.drill &&
        (await grantStanding(context, transaction, approval, ballot, wanted)),
      outcome: await castVote(context, transaction, approval, ballot),
    };
  });
  if (standing) await releaseWaiting(context, standing);
  return outcome;
}
