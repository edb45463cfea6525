import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { DAY } from "@/lib/core/clock";
import type { VoteChannel } from "@/lib/db/generated/enums";
import { standingRequestSchema } from "./standing/request";

export const decisionSchema = z.strictObject({
  decision: z.enum(["approve", "reject"]),
  reason: z.string().trim().max(2000).optional().describe("The agent receives it with a rejection."),
  revision: z.number().int().optional().describe("The revision that the person saw."),
  confirmation: z
    .string()
    .max(1000)
    .optional()
    .describe("In the console, the word that a grave call asks for."),
  standing: standingRequestSchema.optional().describe("Also allows like calls."),
  openedAt: z.iso.datetime().optional().describe("When the person opened the request."),
  lookedMs: z
    .number()
    .min(0)
    .transform((ms) => Math.round(Math.min(ms, DAY)))
    .optional()
    .describe("How long they had it in view."),
});

/** One person's decision on one request, and the way that it came. */
export interface Ballot extends z.output<typeof decisionSchema> {
  actor: Actor;
  channel: VoteChannel;
  /** It is one of several that were made in one step. */
  inBulk?: boolean;
}

export function channelOf(actor: Actor): VoteChannel {
  return actor.via === "console" ? "console" : "api";
}

/** A person who names no revision cannot have seen an edit. Only automation may approve whatever is there. */
export function revisionSeen({ decision, revision, channel }: Ballot): number | undefined {
  return revision ?? (decision === "approve" && channel !== "api" ? 1 : undefined);
}
