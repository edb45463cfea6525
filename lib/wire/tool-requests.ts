import { z } from "zod";

export const requestOutcomeSchema = z.object({
  status: z.enum(["granted", "pending", "no_match"]),
  tools: z.array(z.string()).describe("What the agent may now call. Empty unless the status is `granted`."),
  message: z.string(),
  expiresAt: z.iso.datetime().optional().describe("When a grant that this request made ends."),
  approvalId: z.string().optional().describe("Wait for it or withdraw it at `/calls/{id}`."),
  code: z.string().optional().describe("With `no_match`, if a person was asked and did not grant it."),
});

export type RequestOutcome = z.output<typeof requestOutcomeSchema>;
