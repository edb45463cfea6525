import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Change } from "@/lib/records/change";

export const reviewSchema = z.strictObject({
  decision: z.enum(["accept", "refuse"]),
  offeredPin: z.string().describe("The pin of the definition that was reviewed."),
});

const reviews = z.strictObject({
  decision: reviewSchema.shape.decision,
  tools: z.array(z.strictObject({ id: z.string(), offeredPin: z.string() })),
});

/** Accepts or refuses a new or changed definition: only the one that the admin saw. */
export async function reviewTool(
  change: Change,
  id: string,
  input: z.input<typeof reviewSchema>,
): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { decision, offeredPin } = parseInput(reviewSchema, input);
  await reviewTools(change, { decision, tools: [{ id, offeredPin }] });
}

/** The same for many, all or nothing: if one of them has changed again, none is decided. */
export async function reviewTools(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { decision, tools } = parseInput(reviews, input);
  const seenPins = new Map(tools.map(({ id, offeredPin }) => [id, offeredPin]));
  const ids = [...seenPins.keys()];
  const rows = await change.db.tool.findMany({
    where: { id: { in: ids } },
    omit: { definition: true, offeredDefinition: true },
  });
  if (rows.length < ids.length) throw notFound("tool");

  for (const { id, kind, state, exposedName, pin, offeredPin } of rows) {
    if (state !== "quarantined" && state !== "refused") {
      throw new GatehouseError("CONFLICT", `${exposedName} is ${state}, so there is nothing to review.`);
    }
    if (offeredPin !== seenPins.get(id)) {
      throw new GatehouseError("CONFLICT", `${exposedName} has changed again. Review its new definition.`);
    }
    const event = decision === "accept" ? "tool.accepted" : "tool.refused";
    change.record({ kind: event, tool: exposedName, data: { kind, pin, offeredPin } });
  }

  if (decision === "refuse") {
    await change.db.tool.updateMany({
      where: { id: { in: ids } },
      data: { state: "refused", changedAt: change.now },
    });
    return;
  }
  await change.db.$executeRaw`
    UPDATE tools
    SET state = 'active', definition = offered_definition, pin = offered_pin,
        offered_definition = NULL, offered_pin = NULL, changed_at = ${change.now}
    WHERE id = ANY (${ids})`;
}
