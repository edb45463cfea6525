import { newId } from "@/lib/core/ids";
import type { Prisma } from "@/lib/db/generated/client";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Change } from "@/lib/records/change";
import { Listing } from "./listing";
import { exposedNameFor } from "./names";
import { offerKey } from "./pin";
import { sealSettings } from "./source-settings";

export function listingOf(definitions: JsonObject[]): Listing {
  return new Listing(
    definitions.map((definition) => ({ kind: "tool", name: String(definition.name ?? ""), definition })),
  );
}

/** Its first listing counts as past, so that no tool in it works before an admin has accepted it. */
export async function createClientSource(
  change: Change,
  name: string,
  fields: Pick<Prisma.SourceCreateInput, "content"> = {},
): Promise<{ id: string }> {
  const existing = await change.db.source.findUnique({ where: { name }, select: { id: true } });
  if (existing) return existing;

  const id = newId("src", change.now.getTime());
  const described = { name, kind: "client", zone: "internal", ...fields } as const;
  await change.db.source.create({
    data: {
      ...described,
      id,
      sealedSettings: sealSettings(change.context.keys, id, { kind: "client" }),
      health: "up",
      pinnedAt: change.now,
      createdAt: change.now,
    },
  });
  change.record({ kind: "source.added", data: { sourceId: id, ...described } });
  return { id };
}

/** Definitions that ship with Gatehouse need no review. Creates their source if need be, and pins what differs. */
export async function provideBuiltInSource(change: Change, name: string, definitions: JsonObject[]) {
  const { db, now } = change;
  const { id: sourceId } = await createClientSource(change, name, { content: "code" });
  const stored = await db.tool.findMany({ where: { sourceId }, select: { name: true, pin: true } });
  const offers = [...listingOf(definitions).offers.values()].filter(
    (offer) => !stored.some((tool) => tool.name === offer.name && tool.pin === offer.pin),
  );
  // Tools are listed by id, so this keeps the order in which they were given.
  const ids = offers.map(() => newId("tool", now.getTime())).sort();

  const pins: Record<string, string> = {};
  for (const [position, { kind, name: toolName, pin, definition }] of offers.entries()) {
    const exposedName = exposedNameFor(name, toolName, () => false);
    const accepted = { state: "active", definition: stringifyJson(definition), pin, changedAt: now } as const;
    const identity = { sourceId, kind, name: toolName };
    const { count } = await db.tool.updateMany({ where: identity, data: accepted });
    if (count === 0) {
      await db.tool.create({ data: { id: ids[position] as string, exposedName, ...identity, ...accepted } });
    }
    pins[offerKey({ kind, name: exposedName })] = pin;
  }
  if (offers.length > 0) change.record({ kind: "source.pinned", data: { sourceId, name, pins } });
  return { id: sourceId };
}
