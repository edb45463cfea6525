import type { SourceSettings } from "@/lib/connectors/kinds";
import type { Sealed } from "@/lib/crypto/cipher";
import type { Keys } from "@/lib/crypto/keys";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";

const boundTo = (sourceId: string) => `settings of ${sourceId}`;

export function sealSettings(keys: Keys, sourceId: string, settings: SourceSettings): Sealed {
  return keys.seal(boundTo(sourceId), stringifyJson(settings));
}

export function openSettings(keys: Keys, source: { id: string; sealedSettings: Uint8Array }): SourceSettings {
  return parseStored(keys.open(boundTo(source.id), source.sealedSettings));
}
