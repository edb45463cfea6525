import { setImmediate as yieldToCalls } from "node:timers/promises";
import type { Whitelist } from "@/lib/agents/whitelist";
import type { CatalogTool } from "@/lib/catalog/load";
import type { Transaction } from "@/lib/db/client";

/** A few milliseconds of work, when none has been read before. */
const READ_IN_A_ROW = 200;

/** Whether agents are shown planted instructions in its definition. An overlay can write them out of sight. */
export function showsPlanted({ pinned, overlaid }: CatalogTool): boolean {
  return pinned?.defused.tightens === true && overlaid?.defused.tightens !== false;
}

/** The active tools whose definitions tighten every agent that holds them. Each pin is read once. */
export async function loadPlantedTools(db: Transaction, tools: CatalogTool[]): Promise<CatalogTool[]> {
  const planted: CatalogTool[] = [];
  for (const [index, tool] of tools.entries()) {
    if (tool.state === "active" && showsPlanted(tool)) planted.push(tool);
    if ((index + 1) % READ_IN_A_ROW === 0) await yieldToCalls();
  }
  if (planted.length === 0) return planted;

  const rows = await db.dismissedDefinition.findMany({
    where: { toolId: { in: planted.map(({ id }) => id) } },
  });
  const dismissed = new Set(rows.map(({ toolId, pin }) => `${toolId} ${pin}`));
  return planted.filter(({ id, pinned }) => !dismissed.has(`${id} ${pinned?.pin}`));
}

export function firstHeld(planted: CatalogTool[], whitelist: Whitelist): string | undefined {
  return planted.find(({ exposedName }) => whitelist.covers(exposedName))?.exposedName;
}
