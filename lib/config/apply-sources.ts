import { addSource, removeSource, updateSource } from "@/lib/catalog/manage-sources";
import { findPreset } from "@/lib/catalog/presets/presets";
import { type SettingsByTool, withoutOverlay } from "@/lib/catalog/tool-settings";
import type { Source } from "@/lib/db/generated/client";
import { canonicalJson } from "@/lib/json/canonical";
import type { Change } from "@/lib/records/change";
import { withSealedOverlays } from "./overlays";
import { quarantineInAdvance } from "./quarantine";
import type { DeclaredSource } from "./read-source";
import { dropped, type Stored } from "./stored";

export async function applySources(change: Change, sources: DeclaredSource[], stored: Stored): Promise<void> {
  for (const { id } of dropped(stored.sources, sources)) await removeSource(change, { id });
  for (const declared of sources) await applySource(change, declared, stored.sources.get(declared.name));
}

async function applySource(
  change: Change,
  declared: DeclaredSource,
  source: Source | undefined,
): Promise<void> {
  const { name, preset = null, zone, prefix: prefixed = true, settings } = declared;
  // Every field is given, so that one which was taken out of the file returns to its default.
  const content = declared.content ?? findPreset(preset)?.content ?? "records";
  const fields = { preset, zone, content, prefixed, settings };
  const { id } = source ?? (await addSource(change, { name, ...fields }));

  if (source && !source.managed) {
    await change.db.source.update({ where: { id }, data: { managed: true } });
    change.record({ kind: "source.taken_over", data: { sourceId: id, name } });
  }
  if (source) await updateSource(change, { id, ...fields });
  if (!source?.pinnedAt) await quarantineInAdvance(change, { id, name }, declared.quarantined);

  const before = (source?.declaredToolSettings ?? {}) as SettingsByTool;
  const after = withSealedOverlays(change, id, declared, before);
  if (canonicalJson(before) === canonicalJson(after)) return;
  await change.db.source.update({ where: { id }, data: { declaredToolSettings: after } });

  const { tools } = declared;
  const recorded = Object.fromEntries(
    Object.entries(before).map(([tool, settings]) => [tool, withoutOverlay(settings)]),
  );
  if (canonicalJson(recorded) !== canonicalJson(tools)) {
    change.record({
      kind: "source.updated",
      data: { sourceId: id, name, before: { tools: recorded }, after: { tools } },
    });
  }
}
