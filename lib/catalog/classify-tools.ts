import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { refuseIfManaged } from "@/lib/core/managed";
import { canonicalJson } from "@/lib/json/canonical";
import type { Change } from "@/lib/records/change";
import {
  type SettingsByTool,
  settingsOf,
  type ToolSettings,
  toolSettingsSchema,
  withoutOverlay,
} from "./tool-settings";

const { effect, zone, content } = toolSettingsSchema.shape;

const classification = z.strictObject({
  sourceId: z.string(),
  tools: z.array(
    toolSettingsSchema.extend({
      name: z.string(),
      effect: effect.nullable(),
      zone: zone.nullable(),
      content: content.nullable(),
    }),
  ),
});

/** Sets what an admin says about some of a source's tools, by their own names. Null takes a setting back. */
export async function classifyTools(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the catalog");
  const { sourceId, tools } = parseInput(classification, input);
  const source = await change.db.source.findUnique({
    where: { id: sourceId },
    include: { tools: { where: { kind: "tool" }, select: { name: true, exposedName: true } } },
  });
  if (!source) throw notFound("source");

  const exposedNames = new Map(source.tools.map((tool) => [tool.name, tool.exposedName]));
  const settings = new Map(Object.entries(source.toolSettings as SettingsByTool));

  for (const { name, ...update } of tools) {
    const tool = exposedNames.get(name);
    if (!tool) throw new GatehouseError("CONFLICT", `${source.name} no longer offers one of these tools.`);
    const declared = settingsOf(source.declaredToolSettings, name);
    for (const field of Object.keys(update)) {
      refuseIfManaged(change.actor, field in declared, `The ${field} of ${tool}`);
    }

    const before: ToolSettings = settings.get(name) ?? {};
    const after = Object.fromEntries(Object.entries({ ...before, ...update }).filter(([, value]) => value));
    if (canonicalJson(before) === canonicalJson(after)) continue;
    settings.set(name, after);
    change.record({
      kind: "tool.classified",
      tool,
      data: { before: withoutOverlay(before), after: withoutOverlay(after) },
    });
  }
  await change.db.source.update({
    where: { id: sourceId },
    data: { toolSettings: Object.fromEntries(settings) },
  });
}
