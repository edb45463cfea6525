import { z } from "zod";
import { jsonObjectSchema } from "@/lib/json/schema";

export const callStatuses = [
  "done",
  "failed",
  "denied",
  "pending",
  "rejected",
  "expired",
  "cancelled",
  "unknown",
] as const;

export const outcomeSchema = z.object({
  id: z.string(),
  status: z.enum(callStatuses),
  code: z.string().optional(),
  message: z.string().optional(),
  approvalId: z.string().optional(),
  approvalUrl: z
    .string()
    .optional()
    .describe("Where a person decides it. Given while it is pending, except by `POST /calls`."),
  result: jsonObjectSchema.optional().describe("An MCP tool result."),
  error: jsonObjectSchema.optional().describe("The source's own JSON-RPC error."),
});

export type CallOutcome = z.output<typeof outcomeSchema>;

export const runSchema = z.object({ token: z.string(), expiresAt: z.iso.datetime() });

export const grantedToolsSchema = z.object({
  tools: z.array(jsonObjectSchema).describe("MCP tool definitions."),
});

export const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
