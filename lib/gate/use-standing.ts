import { findStanding } from "@/lib/approvals/standing/cover";
import { spendUse } from "@/lib/approvals/standing/stored";
import type { Context } from "@/lib/context";
import type { StandingApproval } from "@/lib/db/generated/client";
import { takeDetails } from "./call";
import { commitDispatch } from "./claim";
import { openingOf } from "./dispatch";
import { groundsFor } from "./grounds";
import type { Judged } from "./question";

export function standingFor(context: Context, { judgement, call }: Judged) {
  const { agentId, tool } = call.identity;
  const candidate = { agentId, tool, pin: call.offer.pin, arguments: call.arguments };
  return findStanding(context, { ...candidate, ...groundsFor(judgement) });
}

/** Lets a call through on a standing approval. False, with nothing spent, if others took the last use or the budget first. */
export function dispatchOnStanding(
  context: Context,
  { judgement, call }: Judged,
  { id: standingId, grantedBy }: StandingApproval,
): Promise<boolean> {
  call.consent = { approvers: [grantedBy], standing: standingId };
  return commitDispatch(context, judgement, call, {
    take: (db) => spendUse(db, standingId, context.clock.now()),
    giveBack: (db) =>
      db.standingApproval.updateMany({ where: { id: standingId }, data: { usesLeft: { increment: 1 } } }),
    async announce({ record }) {
      const data = { ...takeDetails(call), standingId };
      record({ kind: "call.approved", ...call.identity, status: "pending", actorId: grantedBy, data });
      record({
        kind: "call.dispatched",
        ...call.identity,
        status: "running",
        data: {},
        ...openingOf(context, call, judgement),
      });
    },
  });
}
