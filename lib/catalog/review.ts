import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";
import { nothingOffered } from "./sync";

export const reviewSchema = z.strictObject({
  decision: z.enum(["accept", "refuse"]),
  offeredPin: z.string().describe("The pin of the definition that was reviewed."),
});

const reviews = z.strictObject({
  decision: reviewSchema.shape.decision,
  tools: z.array(z.strictObject({ id: z.string(), offeredPin: z.string() })),
});

/** All or nothing: if one of them has changed again, none is decided. */
export async function reviewTools(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { decision, tools } = parseInput(reviews, input);
  for (const { id, offeredPin } of tools) await reviewTool(change, id, { decision, offeredPin });
}

/** Accepts or refuses a new or changed definition: only the one that the admin saw. */
export async function reviewTool(
  change: Change,
  toolId: string,
  input: z.input<typeof reviewSchema>,
): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { decision, offeredPin } = parseInput(reviewSchema, input);
  const tool = await change.db.tool.findUnique({ where: { id: parseInput(z.string(), toolId) } });
  if (!tool) throw notFound("tool");
  if (tool.state !== "quarantined" && tool.state !== "refused") {
    throw new GatehouseError(
      "CONFLICT",
      `${tool.exposedName} is ${tool.state}, so there is nothing to review.`,
    );
  }
  if (tool.offeredPin !== offeredPin) {
    throw new GatehouseError("CONFLICT", `${tool.exposedName} has changed again. Review its new definition.`);
  }

  const accepted = {
    state: "active",
    definition: tool.offeredDefinition,
    pin: offeredPin,
    ...nothingOffered,
  } as const;
  await change.db.tool.update({
    where: { id: tool.id },
    data: { ...(decision === "accept" ? accepted : { state: "refused" }), changedAt: change.now },
  });
  change.record({
    kind: decision === "accept" ? "tool.accepted" : "tool.refused",
    tool: tool.exposedName,
    data: { kind: tool.kind, pin: tool.pin, offeredPin },
  });
}
