import { z } from "zod";
import type { Preview } from "@/lib/connectors/preview";
import type { Keys } from "@/lib/crypto/keys";
import type { Approval } from "@/lib/db/generated/client";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { View } from "./shown";

/** What a request keeps of its call's effect, with raw values. */
export interface KeptPreview {
  effect: Preview;
}

export const summarySchema = z.object({
  sentence: z.string().describe("Masked, and without a full stop."),
  previewed: z.boolean().describe("Whether the source worked the effect out."),
  enforced: z.boolean(),
  firesTriggers: z.literal(true).optional().describe("Triggers or rules may do more than the sentence says."),
  grave: z.string().optional().describe("For the gravest calls, the word to type in the console."),
});

/** What stays of a preview once its call has ended. */
export type Summary = z.output<typeof summarySchema>;

function summarize(effect: Preview, masked: View): Summary {
  const { sentence, kind, enforcement, grave } = effect;
  const firesTriggers = (kind === "sql" && effect.triggers.length > 0) || undefined;
  return {
    sentence: masked(sentence),
    previewed: kind !== "none",
    enforced: enforcement.enforced,
    firesTriggers,
    grave,
  };
}

export function sealPreview(keys: Keys, approvalId: string, preview: KeptPreview, masked: View) {
  return {
    sealedPreview: keys.seal(`preview of ${approvalId}`, stringifyJson(preview)),
    sealedSummary: keys.seal(`summary of ${approvalId}`, stringifyJson(summarize(preview.effect, masked))),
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
