import type { SourceSettings } from "@/lib/connectors/kinds";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";

const boundTo = (sourceId: string) => `settings of ${sourceId}`;

export function sealSettings(keys: Keys, sourceId: string, settings: SourceSettings): Sealed {
  return keys.seal(boundTo(sourceId), JSON.stringify(settings));
}

export function openSettings(keys: Keys, source: { id: string; sealedSettings: Uint8Array }): SourceSettings {
  return JSON.parse(keys.open(boundTo(source.id), source.sealedSettings));
}
