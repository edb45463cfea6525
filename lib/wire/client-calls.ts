import { z } from "zod";
import { jsonObjectSchema } from "@/lib/json/schema";
import { outcomeSchema } from "./calls";

const notices = z.array(z.string()).describe("Lines for the model to read beside the result.");

export const registeredToolsSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      exposedName: z.string().describe("The name that calls, grants and rules use."),
      pin: z.string().describe("The digest of the definition that was sent."),
      state: z.string().describe("Only an `active` tool can be used. A `quarantined` one awaits review."),
    }),
  ),
});

export type RegisteredTool = z.output<typeof registeredToolsSchema>["tools"][number];

const clearedSchema = z.object({
  id: z.string(),
  status: z.literal("cleared").describe("Run it now, once, and report its result."),
  arguments: jsonObjectSchema.describe("Run it with exactly these. Do not show them to the model."),
  notices,
  approvalId: z.string().optional(),
});

export type Clearance = z.output<typeof clearedSchema>;

export const judgementSchema = z.discriminatedUnion("status", [
  clearedSchema,
  outcomeSchema.omit({ result: true, error: true }),
]);

export const inspectedResultSchema = outcomeSchema
  .pick({ id: true, status: true, code: true, message: true })
  .extend({
    result: jsonObjectSchema.optional().describe("What the model may read. Absent if it is withheld."),
    notices,
  });
