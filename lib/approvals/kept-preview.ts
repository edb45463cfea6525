import { z } from "zod";
import type { Preview } from "@/lib/connectors/preview";
import type { Context } from "@/lib/context";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import type { Approval } from "@/lib/db/generated/client";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import { maskedView } from "./shown";

/** What a request keeps of its call's effect, with raw values. */
export interface KeptPreview {
  effect: Preview;
}

export const summarySchema = z.object({
  sentence: z.string().describe("Masked, and without a full stop."),
  previewed: z.boolean().describe("Whether the source worked the effect out."),
  enforced: z.boolean(),
  grave: z.string().optional().describe("For the gravest calls, the word to type in the console."),
});

/** What stays of a preview once its call has ended. */
export type Summary = z.output<typeof summarySchema>;

export function summarize(context: Context, { sentence, kind, enforcement, grave }: Preview): Summary {
  const masked = maskedView(context)(sentence);
  return { sentence: masked, previewed: kind !== "none", enforced: enforcement.enforced, grave };
}

export function sealPreview(context: Context, approvalId: string, preview: KeptPreview) {
  const { keys } = context;
  return {
    sealedPreview: keys.seal(`preview of ${approvalId}`, stringifyJson(preview)),
    sealedSummary: keys.seal(`summary of ${approvalId}`, stringifyJson(summarize(context, preview.effect))),
  };
}

export function openPreview(
  keys: Keys,
  approval: Pick<Approval, "id" | "sealedPreview">,
): KeptPreview | null {
  return (
    approval.sealedPreview && parseStored(keys.open(`preview of ${approval.id}`, approval.sealedPreview))
  );
}

export function openSummary(keys: Keys, approval: Pick<Approval, "id" | "sealedSummary">): Summary | null {
  return (
    approval.sealedSummary && parseStored(keys.open(`summary of ${approval.id}`, approval.sealedSummary))
  );
}

export async function erasePreviews(db: Transaction, callIds: string[]): Promise<void> {
  if (callIds.length === 0) return;
  await db.approval.updateMany({
    where: { callId: { in: callIds } },
    data: { sealedPreview: null, escalateAt: null },
  });
}
