import { z } from "zod";
import { secondsIn } from "@/lib/core/duration";
import { constraintSchema } from "./constraints";

// Browser code may import this file.

const LONGEST_SECONDS = 30 * 86_400;

export const standingRequestSchema = z.strictObject({
  constraints: z
    .record(z.string(), constraintSchema)
    .default({})
    .describe("By argument. One that is not listed must be as in the approved call."),
  expires: z
    .string()
    .refine((text) => {
      const seconds = secondsIn(text) ?? 0;
      return seconds >= 1 && seconds <= LONGEST_SECONDS;
    }, "must be a time such as 15m, 8h or 7d, of up to 30 days")
    .default("1h"),
  uses: z.number().int().min(1).max(10_000).default(50).describe("How many more calls it lets through."),
});

export type StandingRequest = z.output<typeof standingRequestSchema>;
