import { effectDependsOnState } from "@/lib/connectors/kinds";
import { isSqlDialect } from "@/lib/facts/sql/dialects";
import type { CatalogTool } from "./load";

/** Whether each call has an effect of its own: from its SQL or its command, or from the state of its source. */
export function effectVaries(tool: CatalogTool): boolean {
  return effectDependsOnState(tool.sourceKind) || hasCodeArgument(tool);
}

export function hasCodeArgument({ argumentKinds }: CatalogTool): boolean {
  return Object.values(argumentKinds).some((kind) => isSqlDialect(kind) || kind === "shell");
}
