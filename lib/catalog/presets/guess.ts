import { PRESETS } from "./presets";
import type { Preset } from "./schema";

/** Fewer names in common than this may be chance. */
const TELLING_NAMES = 3;

/** The preset whose package, image or host a command line or URL names. */
export function presetForAddress(address: string): string | undefined {
  const text = address.toLowerCase();
  return [...PRESETS].find(([, { signs }]) => signs.some((sign) => hasWholeWords(text, sign)))?.[0];
}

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

/** So that `mcp/git` is not found in `mcp/github`. */
function hasWholeWords(text: string, sign: string): boolean {
  const start = text.indexOf(sign);
  return start >= 0 && !/[a-z0-9]/.test(text.charAt(start - 1) + text.charAt(start + sign.length));
}
