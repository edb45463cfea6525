import type { Context } from "@/lib/context";
import type { Actor } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { diffDefinitions, type FieldDiff } from "./definition-diff";
import { schemaGapsOf } from "./schema-gaps";
import {
  type Classification,
  classify,
  settingsOf,
  type ToolSettings,
  withoutOverlay,
} from "./tool-settings";
import { getTool, type ToolDetail } from "./tool-views";

export interface ToolReview extends ToolDetail {
  /** What an admin has set. */
  chosen: ToolSettings;
  /** What the configuration file sets. */
  declared: ToolSettings;
  /** What would apply if no admin had set anything. */
  unchosen: Classification;
  /** From the accepted definition to the offered one. Empty unless there are both. */
  changes: FieldDiff[];
  /** The parts of its schema that cannot be enforced. */
  gaps: string[];
}

/** All that a person needs to judge one tool. */
export async function getToolReview(context: Context, actor: Actor, id: string): Promise<ToolReview> {
  const tool = await getTool(context, actor, id);
  const source = await context.db.source.findUnique({ where: { id: tool.sourceId } });
  if (!source) throw notFound("tool");

  const { definition, offeredDefinition, kind, ownName: name } = tool;
  return {
    ...tool,
    chosen: withoutOverlay(settingsOf(source.toolSettings, name)),
    declared: withoutOverlay(settingsOf(source.declaredToolSettings, name)),
    unchosen: classify({ ...source, toolSettings: {} }, { kind, name, definition: definition ?? {} }),
    changes: definition && offeredDefinition ? diffDefinitions(definition, offeredDefinition) : [],
    gaps: await schemaGapsOf({ kind, name, definition: offeredDefinition ?? definition ?? {} }),
  };
}
