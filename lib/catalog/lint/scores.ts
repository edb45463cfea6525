import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { isBuiltInTool } from "../coding/names";
import type { CatalogTool } from "../load";
import { scoreOf } from "./finding";
import { lint } from "./lint";

export interface Scored {
  /** From 0 to 100. Only active tools that are not built in have one. */
  score?: number;
}

/** Meant for one page of rows: a score is worked out when it is asked for. */
export async function withScores<Row extends { id: string }>(
  context: Context,
  actor: Actor,
  rows: Row[],
): Promise<(Row & Scored)[]> {
  authorize(actor, "see the catalog");
  const tools = new Map((await context.snapshots.confirmed()).tools.map((tool) => [tool.id, tool]));
  return rows.map((row) => ({ ...row, score: scoreOfTool(tools.get(row.id)) }));
}

function scoreOfTool(tool: CatalogTool | undefined): number | undefined {
  if (tool?.kind !== "tool" || tool.state !== "active" || !tool.pinned || isBuiltInTool(tool))
    return undefined;
  const findings = lint(tool.pinned.definition, tool.overlaid?.overlay ?? {});
  return findings && scoreOf(findings);
}
