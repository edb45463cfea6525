import { z } from "zod";
import type { Preview } from "@/lib/connectors/preview";
import { filterText, pageQuery } from "@/lib/core/page";
import { ApprovalStatus, Effect, HeldStatus, VoteChannel, VoteDecision } from "@/lib/db/generated/enums";
import { jsonObjectSchema } from "@/lib/json/schema";
import { disclosureSchema } from "./drill";
import { summarySchema } from "./kept-preview";
import { explainHold, type HoldReason } from "./reasons";
import { requirementSchema } from "./requirements";

export const approvalQuery = pageQuery.extend({
  status: z
    .enum([...Object.values(ApprovalStatus), "settled"])
    .optional()
    .describe("`settled` is all but `pending`."),
  agent: filterText.optional().describe("An agent's id or name."),
  tool: filterText.optional().describe("`source__name`."),
  call: filterText.optional().describe("A call's id."),
  run: filterText.optional().describe("A run's id."),
  order: z.enum(["newest", "oldest"]).default("newest"),
  include: z.literal("preview").optional().describe("Adds the arguments of each request of up to 16 KiB."),
});

export const reasonSchema = z.object({ code: z.string(), message: z.string() });

export function toReasons(codes: string[]): z.output<typeof reasonSchema>[] {
  return codes.map((code) => ({ code, message: explainHold(code as HoldReason) }));
}

export const previewSchema = z.object({
  arguments: jsonObjectSchema.describe("As they would run."),
  subject: z
    .string()
    .optional()
    .describe("The end user that the run acts for, or a personal agent's person."),
  triedBy: z.string().optional().describe("The person who is trying the call from the console."),
  effect: z
    .custom<Preview>()
    .meta({ type: "object" })
    .optional()
    .describe("What the call would do: `kind` is sql, file, http or none. Left out of lists."),
});

const maskedPreview = previewSchema
  .nullable()
  .describe("Masked. Only for those who may decide, and only until the call has ended or been held again.");

const voteSchema = z.object({
  voterId: z.string(),
  decision: z.enum(VoteDecision),
  channel: z.enum(VoteChannel),
  revision: z.number().int().describe("Only votes on the request's latest revision count."),
  at: z.iso.datetime(),
});

export const approvalSchema = z.object({
  id: z.string(),
  status: z.enum(ApprovalStatus),
  revision: z.number().int().describe("Each edit makes a new one."),
  agentId: z.string(),
  agent: z.string().nullable().describe("Its name; null once it has been removed."),
  runId: z.string(),
  tool: z.string(),
  effect: z.enum(Effect),
  summary: summarySchema.nullable().describe("Only for those who may decide."),
  reasons: z.array(reasonSchema),
  likeKey: z.string().describe("The same for requests that can be decided together."),
  origins: z
    .array(z.object({ traceId: z.string(), tool: z.string(), source: z.string() }))
    .describe("The reads that the call's data came from."),
  requirements: z.array(
    requirementSchema.extend({ missing: z.number().int().describe("How many more people it needs.") }),
  ),
  votes: z.array(voteSchema),
  createdAt: z.iso.datetime(),
  escalatesAt: z.iso.datetime().nullable(),
  expiresAt: z.iso.datetime(),
  decidedBy: z.string().nullable(),
  decidedAt: z.iso.datetime().nullable(),
  standingId: z.string().nullable().describe("The standing approval that settled it, if no vote did."),
  callId: z.string(),
  callStatus: z.enum(HeldStatus),
  callCode: z.string().nullable(),
  awaitsRetry: z.boolean().describe("Approved, but it runs only when its caller, who left, asks again."),
  supersededBy: z.string().nullable().describe("The approval that a new reason to hold the call opened."),
  drill: disclosureSchema.optional().describe("Set once it has ended, if it was a drill."),
  preview: maskedPreview.optional(),
});

export const approvalDetailSchema = approvalSchema.extend({
  reason: z.string().nullable().describe("What the person who decided wrote."),
  votes: z.array(voteSchema.extend({ reason: z.string().nullable() })),
  preview: maskedPreview,
});

export type CallPreview = z.output<typeof previewSchema>;
export type ApprovalView = z.output<typeof approvalSchema>;
export type ApprovalDetail = z.output<typeof approvalDetailSchema>;
