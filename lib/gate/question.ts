import type { Question } from "@/lib/approvals/question";
import type { HoldReason } from "@/lib/approvals/reasons";
import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { shellHeadline, sqlHeadline } from "@/lib/connectors/headlines";
import type { Preview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import { NO_FACTS } from "@/lib/facts/facts";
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
export async function previewOf(context: Context, { judgement, call }: Judged): Promise<Preview> {
  const { tool, offer } = call;
  const preview = await context.sources.preview(tool.sourceId, {
    offer,
    arguments: call.arguments,
    content: tool.content,
  });
  if (preview.kind !== "none") return preview;

  // The text of a statement or a command still tells what kind of call it is, and whether it is grave.
  const { sql, shell, coding } = judgement.examination?.facts ?? NO_FACTS;
  const headlines = [
    sqlHeadline(sql),
    shellHeadline(shell, tool.sourceName === CLAUDE_CODE ? coding : undefined),
  ];
  return { ...preview, ...(headlines.find((each) => each?.grave) ?? headlines.find(Boolean)) };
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
    preview: { effect },
    effect: call.tool.effect,
    publicMessage: decision.messages.join(" ") || null,
    seconds: secondsToDecide(decision) ?? context.limits.approvalSeconds,
    details: { ...details, ...takeDetails(call) },
  };
}
