import type { Question } from "@/lib/approvals/question";
import type { HoldReason } from "@/lib/approvals/reasons";
import type { Preview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { type AdmittedCall, takeDetails } from "./call";
import { groundsFor, secondsToDecide } from "./grounds";
import { type HeldProposal, heldRequestOf } from "./held-request";
import type { Judgement } from "./judge";

/** A call that was judged and not denied. */
export interface Judged {
  proposal: HeldProposal;
  judgement: Judgement;
  call: AdmittedCall;
}

/** Asks the source, which may take seconds, so no transaction may be open. Never rejects. */
export async function previewOf(context: Context, { call }: Judged): Promise<Preview> {
  const { tool, offer } = call;
  return context.sources.preview(tool.sourceId, {
    offer,
    arguments: call.restored ?? call.arguments,
    content: tool.content,
  });
}

/** `further` are reasons to ask that the judgement does not know of. */
export function questionOf(
  context: Context,
  { proposal, judgement, call }: Judged,
  effect: Preview,
  further: HoldReason[] = [],
): Question {
  const { decision, details } = judgement;
  const grounds = groundsFor(judgement);
  return {
    ...grounds,
    reasons: [...grounds.reasons, ...further],
    request: heldRequestOf(proposal, call),
    preview: { effect, restored: call.restored },
    effect: call.tool.effect,
    publicMessage: decision.messages.join(" ") || null,
    seconds: secondsToDecide(decision) ?? context.limits.approvalSeconds,
    details: { ...details, ...takeDetails(call) },
  };
}
