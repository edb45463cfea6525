import { z } from "zod";
import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { submitBallot } from "./decide";
import { channelOf, decisionSchema } from "./decision";
import { disclosureOf, disclosureSchema } from "./drill";
import { likeKeyOf } from "./like";

const MOST_AT_ONCE = 500;

const approvalId = z.string().refine((id) => isId("apr", id), "must be an approval's id");

export const groupDecisionSchema = decisionSchema
  .pick({ decision: true, reason: true, openedAt: true, lookedMs: true })
  .extend({
    requests: z
      .array(z.strictObject({ id: approvalId, revision: z.number().int() }))
      .min(1)
      .max(MOST_AT_ONCE)
      .describe("Like requests, each with the revision that the person saw."),
  });

export const groupOutcomeSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      outcome: z.enum(["approved", "rejected", "pending", "refused"]).describe("`pending` needs more votes."),
      drill: disclosureSchema.optional().describe("Set if it was a drill."),
      error: z.object({ code: z.string(), message: z.string() }).optional().describe("Why it was refused."),
    }),
  ),
});

export type GroupOutcome = z.output<typeof groupOutcomeSchema>;

/** One decision on like requests. One that is settled, stale or grave is refused by itself, and the rest go on. */
export async function decideGroup(context: Context, actor: Actor, input: unknown): Promise<GroupOutcome> {
  const { requests, lookedMs, ...decision } = parseInput(groupDecisionSchema, input);
  await refuseUnlike(context, requests);

  const ballot = {
    ...decision,
    actor,
    channel: channelOf(actor),
    inBulk: true,
    lookedMs: lookedMs && Math.round(lookedMs / requests.length),
  };
  const drills = await context.db.heldCall.findMany({
    where: { status: "pending", drill: { not: null } },
    select: { approvalId: true, drill: true },
  });
  const flaws = new Map(drills.map(({ approvalId, drill }) => [approvalId, drill]));
  const items: GroupOutcome["items"] = [];
  for (const { id, revision } of requests) {
    try {
      const outcome = await submitBallot(context, id, { ...ballot, revision });
      items.push({ id, outcome, drill: disclosureOf(outcome, flaws.get(id) ?? null) });
    } catch (error) {
      if (!isGatehouseError(error)) throw error;
      items.push({ id, outcome: "refused", error: { code: error.code, message: error.message } });
    }
  }
  return { items };
}

async function refuseUnlike({ db }: Context, requests: { id: string; revision: number }[]): Promise<void> {
  const asSeen = await db.approval.findMany({
    where: { OR: requests },
    select: { reasons: true, call: { select: { agentId: true, tool: true } } },
  });
  if (new Set(asSeen.map(({ call, reasons }) => likeKeyOf(call, reasons))).size > 1) {
    throw new GatehouseError("INVALID_REQUEST", "requests: must have the same agent, tool and reasons");
  }
}
