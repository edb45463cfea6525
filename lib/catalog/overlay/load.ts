import type { Keys } from "@/lib/crypto/keys";
import type { CatalogTool } from "../load";
import { overlayOf, type SourceClassification } from "../tool-settings";
import { OverlaidDefinition } from "./overlaid-definition";
import { openOverlay } from "./sealed";

/** By the tool's pin and the overlay's digest. */
export type Overlays = Map<string, OverlaidDefinition>;

/** Gives each tool its overlay, reusing those in `known`. A tool whose overlay no longer fits is withheld. */
export async function attachOverlays(
  keys: Keys,
  catalog: { sources: Map<string, SourceClassification>; tools: CatalogTool[] },
  known: Overlays = new Map(),
): Promise<Overlays> {
  const overlays: Overlays = new Map();
  for (const tool of catalog.tools) {
    const source = catalog.sources.get(tool.sourceId);
    const stored = source && tool.kind === "tool" ? overlayOf(source, tool.name) : undefined;
    if (!stored || !tool.pinned) continue;

    const key = `${tool.pinned.pin} ${stored.digest}`;
    tool.overlaid =
      known.get(key) ?? (await OverlaidDefinition.of(tool.pinned, openOverlay(keys, tool, stored)));
    overlays.set(key, tool.overlaid);
    if (tool.state === "active" && !tool.overlaid.fits) tool.state = "withheld";
  }
  return overlays;
}
