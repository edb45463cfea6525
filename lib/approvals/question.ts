import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import type { HeldCall } from "@/lib/db/generated/client";
import type { CallDetails } from "@/lib/records/entry";
import { type HeldRequest, sealRequest } from "./held-call";
import { type KeptPreview, sealPreview } from "./kept-preview";
import type { HoldReason } from "./reasons";
import { escalateDue, type Requirement } from "./requirements";
import { maskedView } from "./shown";

/** A read that a call's data came from. */
export interface Origin {
  traceId: string;
  tool: string;
  source: string;
}

/** Why a call is held, and who may release it. */
export interface Grounds {
  reasons: HoldReason[];
  requirements: Requirement[];
  origins: Origin[];
}

/** All that people are asked about a call. It is stored whole, so nobody can decide without its preview. */
export interface Question extends Grounds, Pick<HeldCall, "effect" | "publicMessage"> {
  request: HeldRequest;
  preview: KeptPreview;
  /** How long people have to answer. */
  seconds: number;
  /** For the trace. */
  details: CallDetails;
}

export function groundsOf(approval: { reasons: string[]; requirements: unknown; origins: unknown }): Grounds {
  const { reasons, requirements, origins } = approval;
  return { reasons, requirements, origins } as Grounds;
}

/** The part of a question that its held call keeps. */
export function callColumns({ keys }: Context, callId: string, question: Question, now: number) {
  const { effect, publicMessage, request, seconds } = question;
  // Once a run has ended, nobody could collect the result.
  const expiresAt = new Date(Math.min(now + seconds * SECOND, request.run.expiresAt ?? Infinity));
  return { effect, publicMessage, expiresAt, sealedRequest: sealRequest(keys, callId, request) };
}

/** The part of a question that its approval keeps. */
export function approvalColumns(
  context: Context,
  approval: { id: string; createdAt: Date },
  question: Grounds & Pick<Question, "request" | "preview">,
  now: number,
) {
  const masked = maskedView(context, question.request.restorations);
  return {
    reasons: question.reasons,
    origins: question.origins.map(({ traceId, tool, source }) => ({ traceId, tool, source })),
    ...escalateDue(question.requirements, approval.createdAt.getTime(), now),
    ...sealPreview(context.keys, approval.id, question.preview, masked),
  };
}
