import type { Keys } from "@/lib/crypto/keys";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { ChangeEntry } from "@/lib/records/entry";
import { narrowingsIn, type Overlay } from "./overlay";
import { nameOf } from "./places";

/** An overlay as it is stored. Its values may be personal or secret, so all of it is encrypted. */
export type SealedOverlay = { digest: string; sealed: string };

interface Owner {
  sourceId: string;
  name: string;
}

const boundTo = ({ sourceId, name }: Owner) => `overlay of ${sourceId} ${name}`;

/** Undefined for an overlay that says nothing. `current` is kept if it already says the same. */
export function sealOverlay(
  keys: Keys,
  tool: Owner,
  overlay: Overlay,
  current?: SealedOverlay,
): SealedOverlay | undefined {
  if (Object.keys(overlay).length === 0) return undefined;
  const digest = keys.digest("payload", `${boundTo(tool)} ${canonicalJson(overlay)}`);
  if (digest === current?.digest) return current;
  return { digest, sealed: Buffer.from(keys.seal(boundTo(tool), stringifyJson(overlay))).toString("base64") };
}

export function openOverlay(keys: Keys, tool: Owner, stored: SealedOverlay | undefined): Overlay {
  return stored ? parseStored(keys.open(boundTo(tool), Buffer.from(stored.sealed, "base64"))) : {};
}

/** Records are permanent, so they name an overlay's settings and hold none of their values. */
export function overlayRecord(
  tool: string,
  overlay: Overlay,
  stored: SealedOverlay | undefined,
): ChangeEntry {
  const settings = [...narrowingsIn(overlay)].flatMap(([{ properties: _, items: __, ...own }, place]) =>
    Object.keys(own).map((setting) => `${nameOf(place)} ${setting}`.trim()),
  );
  return { kind: "tool.overlaid", tool, data: { digest: stored?.digest ?? null, settings } };
}
