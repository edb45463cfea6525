import type { Context } from "@/lib/context";
import { systemActor } from "@/lib/core/actor";
import { newId } from "@/lib/core/ids";
import type { Transaction } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";
import { stringifyJson } from "@/lib/json/stringify";
import { notify } from "@/lib/notifications/notify";
import { applyChange, type Change } from "@/lib/records/change";
import { offerEntry } from "./client-offers";
import type { Listing } from "./listing";
import { exposedNameFor } from "./names";
import { offerKey, type PinnedOffer } from "./pin";
import { type Difference, findDifferences, type KnownTool } from "./reconcile";

const nothingOffered = { offeredDefinition: null, offeredPin: null, withheldReason: null };

interface SourceRevision {
  id: string;
  revision: number;
}

/** How a listing came from an agent. */
interface Offering {
  agentId: string;
  /** Nothing in it is pinned, even if it is the source's first. */
  needsReview: boolean;
}

type StoredSource = NonNullable<Awaited<ReturnType<typeof readSource>>>;

/**
 * Brings the catalog in step with a listing. The first listing is pinned; after it, whatever is new or
 * different is quarantined. A listing made under settings that have since changed is ignored.
 */
export async function syncCatalog(
  context: Context,
  listed: SourceRevision,
  listing: Listing,
  offering?: Offering,
): Promise<void> {
  const before = await readSource(context.db, listed);
  if (!before) return;
  const expected = differencesOf(before, listing);
  if (expected.length === 0 && before.pinnedAt) return;

  // Compiling thousands of schemas takes seconds, so it is done before other changes are locked out.
  for (const difference of expected) {
    if ("offer" in difference) await listing.reasonToWithhold(difference.offer);
  }

  await applyChange(context, systemActor, async (change) => {
    const source = await readSource(change.db, listed);
    if (!source) return;

    const differences = differencesOf(source, listing);
    if (offering && differences.length > 0) {
      change.record(offerEntry(source, offering.agentId, differences.length));
    }
    const appeared: PinnedOffer[] = [];
    for (const difference of differences) {
      if (difference.kind === "appeared") appeared.push(difference.offer);
      else await updateTool(change, difference, listing);
    }
    const needsReview = Boolean(source.pinnedAt || offering?.needsReview);
    await addTools(change, source, appeared, listing, needsReview);
    await announceQuarantine(change, source);
  });
}

/** Each caller of a client source offers only some of its tools, and may be an older version than the last. */
function differencesOf(source: StoredSource, listing: Listing): Difference[] {
  const differences = findDifferences(source.tools, listing.offers);
  return source.kind === "client" ? differences.filter((difference) => "offer" in difference) : differences;
}

/** One message names every tool that this listing put in quarantine, or changed again there. */
async function announceQuarantine({ db, now }: Change, before: StoredSource): Promise<void> {
  const offeredBefore = new Map(before.tools.map((tool) => [tool.id, tool.offeredPin]));
  const quarantined = await db.tool.findMany({
    where: { sourceId: before.id, state: "quarantined" },
    select: { id: true, offeredPin: true },
  });
  const toolIds = quarantined
    .filter((tool) => tool.offeredPin !== offeredBefore.get(tool.id))
    .map(({ id }) => id);
  if (toolIds.length > 0) await notify(db, { type: "tool.quarantined", sourceId: before.id, toolIds }, now);
}

function readSource(db: Transaction, { id, revision }: SourceRevision) {
  return db.source.findUnique({
    where: { id, revision },
    select: {
      id: true,
      name: true,
      kind: true,
      pinnedAt: true,
      tools: {
        select: {
          id: true,
          kind: true,
          name: true,
          exposedName: true,
          state: true,
          pin: true,
          offeredPin: true,
        },
      },
    },
  });
}

async function addTools(
  change: Change,
  source: StoredSource,
  offers: PinnedOffer[],
  listing: Listing,
  needsReview: boolean,
) {
  const taken = new Set(source.tools.map(({ kind, exposedName }) => offerKey({ kind, name: exposedName })));
  const rows: Prisma.ToolCreateManyInput[] = [];
  const pins: Record<string, string> = {};

  // Tools are listed by id, so this keeps the source's own order.
  const ids = offers.map(() => newId("tool", change.now.getTime())).sort();

  for (const [position, offer] of offers.entries()) {
    const { kind, name, pin } = offer;
    const exposedName = exposedNameFor(source.name, name, (name) => taken.has(offerKey({ kind, name })));
    taken.add(offerKey({ kind, name: exposedName }));

    const id = ids[position] as string;
    const identity = { id, sourceId: source.id, kind, name, exposedName, changedAt: change.now };
    const unaccepted = await setAside(offer, listing);
    if (needsReview || unaccepted.state === "withheld") {
      rows.push({ ...identity, ...unaccepted });
      change.record({ kind: `tool.${unaccepted.state}`, tool: exposedName, data: { kind, offeredPin: pin } });
    } else {
      rows.push({ ...identity, state: "active", definition: unaccepted.offeredDefinition, pin });
      pins[offerKey({ kind, name: exposedName })] = pin;
    }
  }
  await change.db.tool.createMany({ data: rows });

  if (!source.pinnedAt) {
    await change.db.source.update({ where: { id: source.id }, data: { pinnedAt: change.now } });
    change.record({ kind: "source.pinned", data: { sourceId: source.id, name: source.name, pins } });
  }
}

async function updateTool(
  change: Change,
  difference: Exclude<Difference, { kind: "appeared" }>,
  listing: Listing,
) {
  const { tool } = difference;
  const update = (data: Prisma.ToolUpdateManyMutationInput) =>
    change.db.tool.updateMany({ where: { id: tool.id }, data: { ...data, changedAt: change.now } });

  switch (difference.kind) {
    case "changed": {
      const unaccepted = await setAside(difference.offer, listing);
      await update(unaccepted);
      return recordTool(change, unaccepted.state, tool, unaccepted.offeredPin);
    }
    case "restored":
      await update({ state: "active", ...nothingOffered });
      return recordTool(change, "restored", tool);
    case "vanished":
      // An accepted pin is kept, so that a tool cannot shed it by leaving and coming back.
      if (tool.pin) await update({ state: "missing", ...nothingOffered });
      else await change.db.tool.delete({ where: { id: tool.id } });
      return recordTool(change, "vanished", tool);
  }
}

/** The columns of a definition that nobody has accepted. */
async function setAside(offer: PinnedOffer, listing: Listing) {
  const withheldReason = (await listing.reasonToWithhold(offer)) ?? null;
  return {
    state: withheldReason ? "withheld" : "quarantined",
    offeredDefinition: stringifyJson(offer.definition),
    offeredPin: offer.pin,
    withheldReason,
  } as const;
}

function recordTool(change: Change, event: string, tool: KnownTool, offeredPin?: string): void {
  change.record({
    kind: `tool.${event}`,
    tool: tool.exposedName,
    data: { kind: tool.kind, pin: tool.pin, offeredPin },
  });
}
