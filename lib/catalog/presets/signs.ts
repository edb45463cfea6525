import type { PresetOption } from "./presets";

/** The preset whose package, image or host a command or URL names. Runs in the browser too. */
export function presetForSettings(
  presets: PresetOption[],
  { command, url }: { command?: unknown; url?: unknown },
): PresetOption | undefined {
  const address = [command, url].flat().join(" ").toLowerCase();
  return presets.find(({ signs }) => signs.some((sign) => hasWholeWords(address, sign)));
}

/** So that `mcp/git` is not found in `mcp/github`. */
function hasWholeWords(text: string, sign: string): boolean {
  const start = text.indexOf(sign);
  return start >= 0 && !/[a-z0-9]/.test(text.charAt(start - 1) + text.charAt(start + sign.length));
}
