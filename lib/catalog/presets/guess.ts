import { PRESETS } from "./presets";
import type { Preset } from "./schema";

/** Fewer names in common than this may be chance. */
const TELLING_NAMES = 3;

/** The preset that names the most of a source's tools, if that is a good part of them. */
export function presetForTools(toolNames: string[]): string | undefined {
  const needed = Math.max(TELLING_NAMES, toolNames.length / 3);
  const [best] = [...PRESETS]
    .map(([name, preset]) => ({ name, known: countKnown(preset, toolNames) }))
    .sort((a, b) => b.known - a.known);
  return best && best.known >= needed ? best.name : undefined;
}

function countKnown({ effects }: Preset, toolNames: string[]): number {
  const known = new Set(Object.values(effects).flat());
  return toolNames.filter((name) => known.has(name)).length;
}
