import { isClientTool } from "@/lib/connectors/client/settings";
import type { Context } from "@/lib/context";

/** The interfaces whose callers run a tool themselves. */
const CLIENT_ENTRIES = ["hook", "sdk", "llm"] as const;

export type ClientEntry = (typeof CLIENT_ENTRIES)[number];

export function isClientEntry(entry: string): entry is ClientEntry {
  return CLIENT_ENTRIES.includes(entry as ClientEntry);
}

export function isRunByCaller({ snapshots }: Context, exposedName: string): boolean {
  const tool = snapshots.latest.toolsByName.tool.get(exposedName);
  return tool !== undefined && isClientTool(tool);
}
