import { z } from "zod";
import { grantOnRequest, grantSecondsSchema } from "@/lib/agents/grants";
import { type Ballot, revisionSeen } from "@/lib/approvals/decision";
import { endHeldCalls } from "@/lib/approvals/end";
import { identityOf, readRequest } from "@/lib/approvals/held-call";
import { lockUndecided } from "@/lib/approvals/undecided";
import { castVote, type VoteOutcome } from "@/lib/approvals/vote";
import type { CatalogTool } from "@/lib/catalog/load";
import type { Context } from "@/lib/context";
import { type Actor, may } from "@/lib/core/actor";
import { secondsIn } from "@/lib/core/duration";
import { GatehouseError } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { filterText } from "@/lib/core/page";
import { REQUEST_TOOL } from "@/lib/core/request-tool";
import { applyChange } from "@/lib/records/change";
import { sealAnswer } from "../kept-answer";
import type { RequestArguments } from "./ask-person";
import { newlyGranted, toAnswer } from "./definition";

export const pickSchema = z.object({
  tool: filterText
    .optional()
    .describe("For a tool request: `source__name`. Defaults to its first candidate."),
  duration: z
    .string()
    .refine((text) => text === "forever" || secondsIn(text), "must be a time such as 1h or 7d, or forever")
    .transform((text) => secondsIn(text) ?? null)
    .pipe(grantSecondsSchema)
    .optional()
    .describe("For a tool request: such as `1h` or `7d`, or `forever`. Defaults to `requestedGrantSeconds`."),
});

export async function isToolRequest({ db }: Context, id: string): Promise<boolean> {
  return isId("apr", id) && (await db.approval.count({ where: { id, call: { tool: REQUEST_TOOL } } })) > 0;
}

/** Approves a request for a tool. The vote, the grant and the agent's answer all take effect, or none does. */
export function grantRequest(
  context: Context,
  id: string,
  ballot: Ballot,
  pick: z.output<typeof pickSchema>,
): Promise<VoteOutcome> {
  const { actor } = ballot;
  return applyChange(context, actor, async (change) => {
    const { db, now } = change;
    const approval = await lockUndecided(context, db, actor, { id, revision: revisionSeen(ballot) });
    const { call } = approval;
    const { candidates } = (await readRequest(context.keys, db, call.id)).arguments as RequestArguments;
    const { tool: name = candidates[0] ?? "", duration = context.limits.requestedGrantSeconds } = pick;

    const tool = (await context.snapshots.confirmed()).toolsByName.tool.get(name);
    if (tool?.state !== "active") {
      throw new GatehouseError(
        "INVALID_REQUEST",
        "tool: must be a tool of the catalog that can be called now",
      );
    }
    const { ownerId } = await db.agent.findUniqueOrThrow({ where: { id: call.agentId } });
    const why = whyNotGrant(context, actor, { tool, candidates, ownerId, seconds: duration });
    if (why) throw new GatehouseError("FORBIDDEN", why);

    const outcome = await castVote(context, change, approval, ballot);
    const terms = { seconds: duration, approvalId: id };
    const expiresAt = await grantOnRequest(change, call.agentId, tool.exposedName, terms);
    const sealedAnswer = sealAnswer(
      context.keys,
      call.id,
      toAnswer(newlyGranted(tool.listedName, expiresAt)),
    );
    await endHeldCalls(db, { id: call.id }, { status: "done", code: null, sealedAnswer }, now);
    // A repeat is answered from the whitelist, since this answer may outlive the grant.
    await db.heldCall.updateMany({ where: { id: call.id }, data: { openKey: null } });
    change.record({ kind: "call.settled", ...identityOf(call), status: "done", data: {} });
    return outcome;
  });
}

interface Proposed {
  tool: CatalogTool;
  candidates: string[];
  ownerId: string | null;
  seconds: number | null;
}

/** Whitelists are the admins'. An approver may only lend what was asked for, and never to an agent of their own. */
export function whyNotGrant({ limits }: Context, actor: Actor, proposed: Proposed): string | undefined {
  if (may(actor, "manage agents")) return undefined;
  const { tool, candidates, ownerId, seconds } = proposed;
  if (ownerId === actor.id) return "Someone else must grant tools to an agent that you own.";
  if (!candidates.includes(tool.exposedName))
    return "Only an admin may grant a tool that is not a candidate.";
  if (tool.effect === "destructive") return "Only an admin may grant a destructive tool.";
  if (seconds === null || seconds > limits.requestedGrantSeconds) {
    return "Only an admin may grant a tool for longer than the default.";
  }
  return undefined;
}
