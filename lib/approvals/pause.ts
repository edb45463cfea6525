import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { filterText } from "@/lib/core/page";
import type { Transaction } from "@/lib/db/client";
import type { Change } from "@/lib/records/change";
import { cancelHeldCalls } from "./end";

export const pauseRequestSchema = z.discriminatedUnion("scope", [
  z.strictObject({ scope: z.literal("everything"), paused: z.boolean() }),
  z.strictObject({
    scope: z.literal("source"),
    source: filterText.describe("Its id or name."),
    paused: z.boolean(),
  }),
]);

export const pausesSchema = z.object({
  everything: z.boolean(),
  sources: z.array(z.object({ id: z.string(), name: z.string() })),
});

export type Pauses = z.output<typeof pausesSchema>;

export type PauseCode = "GATE_PAUSED" | "SOURCE_PAUSED";

export const NO_PAUSES: Pauses = { everything: false, sources: [] };

export async function loadPauses(db: Transaction): Promise<Pauses> {
  const { paused } = await db.installation.findFirstOrThrow({ select: { paused: true } });
  const sources = await db.source.findMany({
    where: { paused: true },
    select: { id: true, name: true },
    orderBy: { name: "asc" },
  });
  return { everything: paused, sources };
}

/** The pause that stops a call to this source, if one does. */
export function pauseOver(
  { everything, sources }: Pauses,
  sourceId: string | undefined,
): PauseCode | undefined {
  if (everything) return "GATE_PAUSED";
  return sources.some(({ id }) => id === sourceId) ? "SOURCE_PAUSED" : undefined;
}

/** Everyone may know that everything is paused. The sources are for those who see the catalog. */
export async function getPauses({ db }: Context, actor: Actor): Promise<Pauses> {
  const pauses = await loadPauses(db);
  return may(actor, "see the catalog") ? pauses : { ...pauses, sources: [] };
}

/**
 * Pauses or resumes a source, or everything. A pause denies new calls and cancels the held ones that have
 * not started. It works on a source from the configuration file too, and outlasts a restart.
 */
export async function setPaused(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const request = parseInput(pauseRequestSchema, input);
  if (request.scope === "everything") await pauseEverything(change, request.paused);
  else await pauseSource(change, request.source, request.paused);
}

async function pauseEverything(change: Change, paused: boolean): Promise<void> {
  const { count } = await change.db.installation.updateMany({ where: { paused: !paused }, data: { paused } });
  if (count === 0) return;
  change.record({ kind: paused ? "gate.paused" : "gate.resumed", data: {} });
  if (paused) await cancelHeldCalls(change, {}, "GATE_PAUSED", change.now);
}

async function pauseSource(change: Change, idOrName: string, paused: boolean): Promise<void> {
  const { db } = change;
  const source = await db.source.findFirst({
    where: { OR: [{ id: idOrName }, { name: idOrName }] },
    select: { id: true, name: true, paused: true, tools: { select: { exposedName: true } } },
  });
  if (!source) throw notFound("source");
  if (source.paused === paused) return;

  await db.source.updateMany({ where: { id: source.id }, data: { paused } });
  const data = { sourceId: source.id, name: source.name };
  change.record({ kind: paused ? "source.paused" : "source.resumed", data });
  const tool = { in: source.tools.map(({ exposedName }) => exposedName) };
  if (paused) await cancelHeldCalls(change, { tool }, "SOURCE_PAUSED", change.now);
}
