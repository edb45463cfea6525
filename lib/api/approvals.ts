import { decideGroup } from "@/lib/approvals/decide-group";
import { getPauses, setPaused } from "@/lib/approvals/pause";
import { revealApproval } from "@/lib/approvals/reveal";
import { listStanding, revokeStanding } from "@/lib/approvals/standing/manage";
import { proposeStanding } from "@/lib/approvals/standing/propose";
import { getApproval, listApprovals } from "@/lib/approvals/views";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { editApproval, submitDecision } from "@/lib/gate/edit";
import { readJson } from "@/lib/http/body";
import { adminEndpoint } from "@/lib/http/endpoint";
import { type Endpoint, jsonReply } from "@/lib/http/exchange";
import { applyChange } from "@/lib/records/change";
import { listing, lookup } from "./admin";

/** Acts on a request, and answers with how it then stands. */
function acting(
  act: (context: Context, actor: Actor, id: string, input: unknown) => Promise<unknown>,
): Endpoint {
  return adminEndpoint(async (context, request, actor) => {
    const { id = "" } = request.params;
    await act(context, actor, id, await readJson(context, request));
    return jsonReply(await getApproval(context, actor, id));
  });
}

export const getApprovals = listing(listApprovals);
export const getOneApproval = lookup(getApproval);
export const postDecision = acting(submitDecision);
export const postEdit = acting(editApproval);
export const postReveal = lookup(revealApproval);
export const getStandingProposal = lookup(proposeStanding);

export const postGroupDecision = adminEndpoint(async (context, request, actor) =>
  jsonReply(await decideGroup(context, actor, await readJson(context, request))),
);

export const getStandingApprovals = listing(listStanding);
export const deleteStandingApproval = lookup((context, actor, id) =>
  applyChange(context, actor, (change) => revokeStanding(change, { id })),
);

export const getCurrentPauses = lookup(getPauses);
export const postPause = adminEndpoint(async (context, request, actor) => {
  const input = await readJson(context, request);
  await applyChange(context, actor, (change) => setPaused(change, input));
  return jsonReply(await getPauses(context, actor));
});
