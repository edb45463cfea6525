import { setImmediate as yieldToCalls } from "node:timers/promises";
import { z } from "zod";
import type { Whitelist } from "@/lib/agents/whitelist";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import type { Transaction } from "@/lib/db/client";
import { parseStored } from "@/lib/json/stored";
import type { JsonObject } from "@/lib/json/value";
import { defuseDefinition } from "@/lib/masking/planted/definition";
import { type Finding, quoteSchema } from "@/lib/masking/planted/finding";
import type { Change } from "@/lib/records/change";
import type { CatalogTool } from "./load";

/** A few milliseconds of work, when none has been read before. */
const READ_IN_A_ROW = 100;

export const plantedSchema = z.object({
  status: z
    .enum(["offered", "open", "dismissed"])
    .describe(
      "`offered` is in a definition that awaits review. `open` tightens the agents that hold the tool.",
    ),
  quotes: z.array(quoteSchema),
});

export const dismissalSchema = z.strictObject({
  pin: z.string().describe("The pin of the definition that was judged harmless."),
});

/** Marks the tools in whose definitions agents are shown planted instructions. Each pin is read once. */
export async function markPlanted(db: Transaction, tools: CatalogTool[]): Promise<void> {
  const planted: CatalogTool[] = [];
  for (const [index, tool] of tools.entries()) {
    // An overlay can write them out of sight.
    if (tool.pinned?.defused.tightens && tool.overlaid?.defused.tightens !== false) planted.push(tool);
    if ((index + 1) % READ_IN_A_ROW === 0) await yieldToCalls();
  }
  if (planted.length === 0) return;

  const rows = await db.dismissedDefinition.findMany({
    where: { toolId: { in: planted.map(({ id }) => id) } },
  });
  const dismissed = new Set(rows.map(({ toolId, pin }) => `${toolId} ${pin}`));
  for (const tool of planted)
    tool.planted = dismissed.has(`${tool.id} ${tool.pinned?.pin}`) ? "dismissed" : "open";
}

export function tightensHolders({ state, planted }: CatalogTool): boolean {
  return state === "active" && planted === "open";
}

export function firstHeld(tools: CatalogTool[], whitelist: Whitelist): string | undefined {
  return tools.find(({ exposedName }) => whitelist.covers(exposedName))?.exposedName;
}

/** What a source offers instead of the accepted definition is what a person has to judge, so it comes first. */
export function plantedView(tool: CatalogTool, offered?: JsonObject): z.output<typeof plantedSchema> | null {
  if (offered) {
    const { tightens, findings } = defuseDefinition(offered);
    return tightens ? { status: "offered", quotes: quotesOf(findings) } : null;
  }
  return tool.planted ? { status: tool.planted, quotes: quotesOf(tool.pinned?.defused.findings) } : null;
}

function quotesOf(findings: Finding[] = []) {
  return findings.filter(({ tightens }) => tightens).map(({ kind, quote }) => ({ kind, quote }));
}

/** Says that what was found in an accepted definition is harmless: only in the one that the person saw. */
export async function dismissDefinition(change: Change, id: string, input: unknown): Promise<void> {
  authorize(change.actor, "dismiss findings");
  const { pin } = parseInput(dismissalSchema, input);
  const tool = isId("tool", id) && (await change.db.tool.findUnique({ where: { id } }));
  if (!tool) throw notFound("tool");
  if (tool.pin !== pin || !tool.definition) {
    throw new GatehouseError("CONFLICT", `That is not the accepted definition of ${tool.exposedName}.`);
  }
  if (!defuseDefinition(parseStored(tool.definition)).tightens) {
    throw new GatehouseError("CONFLICT", `Nothing was found in the definition of ${tool.exposedName}.`);
  }

  const { count } = await change.db.dismissedDefinition.createMany({
    data: { toolId: id, pin, dismissedBy: change.actor.id, dismissedAt: change.now },
    skipDuplicates: true,
  });
  if (count === 0) throw new GatehouseError("CONFLICT", "This finding was already dismissed.");
  change.record({ kind: "tool.finding_dismissed", tool: tool.exposedName, data: { pin } });
}
