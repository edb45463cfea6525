import { z } from "zod";
import type { ModelDetails } from "@/lib/records/model-details";

const masked = z
  .record(z.string(), z.number())
  .optional()
  .describe("How many values of each type were hidden.");
const count = z.number().int().optional();

const proposalSchema = z.object({
  tool: z.string().optional().describe("Left out if the catalog has no such tool."),
  traceId: z.string().optional(),
  status: z
    .string()
    .describe(
      "`cleared`, `passed` for a tool that the gate runs itself, `hooked` for one that hooks judge, or why it was withheld.",
    ),
  code: z.string().optional(),
  approvalId: z.string().optional(),
});

export const modelSchema = z.object({
  api: z.string().optional().describe("`chat`, `responses` or `messages`."),
  stream: z.literal(true).optional(),
  countsOnly: z.literal(true).optional().describe("It only counted the request's tokens."),
  verdict: z.string().optional(),
  promptDigest: z.string().optional().describe("Keyed. Equal for equal system prompts."),
  asksForReasoning: z.literal(true).optional().describe("The system prompt asks for visible reasoning."),
  input: z.object({ masked, planted: z.array(z.string()).optional() }).optional(),
  output: z.object({ masked, reasoningBlocks: count, promptRuns: count, restored: count }).optional(),
  tokens: z.object({ input: z.number(), output: z.number(), cached: z.number().optional() }).optional(),
  firstEventMicros: count.describe("From sending the request to the provider's first event."),
  providerStatus: count.describe("The HTTP status of an error that the provider answered with."),
  contracts: z
    .array(z.string())
    .optional()
    .describe("`name@version`, or `request` for the request's own schema."),
  attempts: count,
  rejections: z.array(z.string()).optional().describe("Why replies were rejected: codes and declared paths."),
  proposals: z.array(proposalSchema).optional().describe("The tool calls that the model proposed."),
} satisfies Record<keyof ModelDetails, z.ZodType>);
