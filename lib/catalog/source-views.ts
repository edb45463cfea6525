import { z } from "zod";
import { describeSettings, type SettingsSummary } from "@/lib/connectors/kinds";
import type { Context } from "@/lib/context";
import { type Actor, authorize } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { Source } from "@/lib/db/generated/client";
import type { CatalogTool } from "./load";
import { presetForTools } from "./presets/guess";
import { openSettings } from "./source-settings";

export interface ToolCounts {
  /** Whatever agents can be granted: tools, prompts and resources. */
  active: number;
  /** Active tools whose effect nobody has given. */
  unconfirmed: number;
  quarantined: number;
  withheld: number;
}

type ShownColumn =
  "id" | "name" | "zone" | "content" | "prefixed" | "preset" | "managed" | "health" | "checkedAt";

export interface SourceView extends Pick<Source, ShownColumn> {
  settings: SettingsSummary;
  counts: ToolCounts;
}

export interface SourceDetail extends SourceView {
  /** The newest first. */
  faults: { id: string; code: string; message: string; at: Date }[];
  /** A preset that seems to fit, for a source that has none. */
  likelyPreset: string | undefined;
}

const idSchema = z.string().regex(/^\w*$/, "is not a source's id");

/** In order of name. */
export async function listSources(context: Context, actor: Actor): Promise<SourceView[]> {
  authorize(actor, "see the catalog");
  const sources = await context.db.source.findMany({
    omit: { toolSettings: true, declaredToolSettings: true },
    orderBy: { name: "asc" },
  });
  const counts = countBySource((await context.snapshots.confirmed()).tools);
  return sources.map((source) => toView(context, source, counts));
}

export async function getSource(context: Context, actor: Actor, id: string): Promise<SourceDetail> {
  authorize(actor, "see the catalog");
  const source = await context.db.source.findUnique({
    where: { id: parseInput(idSchema, id) },
    omit: { toolSettings: true, declaredToolSettings: true },
    include: { faults: { orderBy: { id: "desc" } } },
  });
  if (!source) throw notFound("source");

  const tools = (await context.snapshots.confirmed()).tools.filter((tool) => tool.sourceId === id);
  return {
    ...toView(context, source, countBySource(tools)),
    faults: source.faults.map(({ id, code, message, at }) => ({ id: String(id), code, message, at })),
    likelyPreset: source.preset ? undefined : presetForTools(tools.map((tool) => tool.name)),
  };
}

function toView(
  { keys }: Context,
  source: Pick<Source, ShownColumn | "sealedSettings">,
  counts: Map<string, ToolCounts>,
): SourceView {
  const { id, name, zone, content, prefixed, preset, managed, health, checkedAt } = source;
  return {
    ...{ id, name, zone, content, prefixed, preset, managed, health, checkedAt },
    settings: describeSettings(openSettings(keys, source)),
    counts: counts.get(id) ?? noTools(),
  };
}

const noTools = (): ToolCounts => ({ active: 0, unconfirmed: 0, quarantined: 0, withheld: 0 });

function countBySource(tools: CatalogTool[]): Map<string, ToolCounts> {
  const bySource = new Map<string, ToolCounts>();
  for (const { sourceId, state, effectFrom } of tools) {
    const counts = bySource.get(sourceId) ?? noTools();
    bySource.set(sourceId, counts);
    if (state !== "refused" && state !== "missing") counts[state]++;
    if (state === "active" && effectFrom === "default") counts.unconfirmed++;
  }
  return bySource;
}
