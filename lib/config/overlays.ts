import { exposedNameFor } from "@/lib/catalog/names";
import { faultsOf } from "@/lib/catalog/overlay/fit";
import type { Overlay } from "@/lib/catalog/overlay/overlay";
import { readOverlay } from "@/lib/catalog/overlay/read";
import { overlayRecord, sealOverlay } from "@/lib/catalog/overlay/sealed";
import { type SettingsByTool, settingsOf } from "@/lib/catalog/tool-settings";
import { parseStored } from "@/lib/json/stored";
import type { Change } from "@/lib/records/change";
import { child, type Entry } from "./check";
import { isMapping } from "./document";
import type { LoadedConfig } from "./load";
import type { Path } from "./mistakes";
import type { DeclaredSource } from "./read-source";
import type { Stored } from "./stored";

/** The overlays under a source's `tools`, with the types that their author wrote. */
export function readOverlays(tools: Entry): DeclaredSource["overlays"] {
  const found = Object.keys(isMapping(tools.value) ? tools.value : {}).flatMap(
    (name): [string, Overlay][] => {
      const { document, path, value } = child(child(tools, name), "overlay");
      if (value === undefined) return [];
      const { overlay, faults = [] } = readOverlay(document.jsonAt(path));
      for (const { place, message } of faults) document.refuse([...path, ...place], message);
      return overlay ? [[name, overlay]] : [];
    },
  );
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

/**
 * The faults of new and edited overlays on tools that are already accepted. An overlay that the file has not
 * changed never stops a start: if its tool has changed instead, that one tool is withheld.
 */
export async function unfitOverlays({ db, context }: Change, config: LoadedConfig, stored: Stored) {
  const mistakes: { path: Path; cause: string }[] = [];
  for (const { name, overlays } of config.sources) {
    const source = stored.sources.get(name);
    if (!source || !overlays) continue;

    const where = {
      sourceId: source.id,
      kind: "tool",
      state: "active",
      name: { in: Object.keys(overlays) },
    } as const;
    for (const tool of await db.tool.findMany({ where })) {
      const overlay = overlays[tool.name] ?? {};
      const current = settingsOf(source.declaredToolSettings, tool.name).overlay;
      if (!tool.definition || sealOverlay(context.keys, tool, overlay, current) === current) continue;
      for (const { place, message } of await faultsOf(parseStored(tool.definition), overlay)) {
        mistakes.push({ path: ["sources", name, "tools", tool.name, "overlay", ...place], cause: message });
      }
    }
  }
  return mistakes;
}

/** A source's tool settings as they are to be stored. Each overlay that differs from `before` is recorded. */
export function withSealedOverlays(
  change: Change,
  sourceId: string,
  declared: DeclaredSource,
  before: SettingsByTool,
): SettingsByTool {
  const overlays = new Map(Object.entries(declared.overlays ?? {}));
  const settings = new Map(Object.entries(declared.tools));

  for (const name of new Set([...Object.keys(before), ...overlays.keys()])) {
    const current = settingsOf(before, name).overlay;
    const overlay = overlays.get(name) ?? {};
    const sealed = sealOverlay(change.context.keys, { sourceId, name }, overlay, current);
    if (sealed) settings.set(name, { ...settings.get(name), overlay: sealed });
    if (sealed !== current)
      change.record(
        overlayRecord(
          exposedNameFor(declared.name, name, () => false),
          overlay,
          sealed,
        ),
      );
  }
  return Object.fromEntries(settings);
}
