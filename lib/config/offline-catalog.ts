import { PinnedDefinition } from "@/lib/catalog/definition";
import {
  type CatalogSource,
  type Definitions,
  definitionKey,
  type ToolRow,
  toCatalogTools,
} from "@/lib/catalog/load";
import { exposedNameFor } from "@/lib/catalog/names";
import { attachOverlays } from "@/lib/catalog/overlay/load";
import { sealOverlay } from "@/lib/catalog/overlay/sealed";
import { pinOffer } from "@/lib/catalog/pin";
import { findPreset } from "@/lib/catalog/presets/presets";
import { reasonToWithhold } from "@/lib/catalog/withhold";
import type { Offer } from "@/lib/connectors/connector";
import type { Keys } from "@/lib/crypto/keys";
import { throwawayKeys } from "@/lib/crypto/throwaway-keys";
import { stringifyJson } from "@/lib/json/stringify";
import type { Fault } from "./mistakes";
import type { DeclaredSource } from "./read-source";

/** By the name of their source. */
export type OffersBySource = Map<string, Offer[]>;

/** The catalog that a new installation would have once these sources had listed these tools. A source's id is its name. */
export async function offlineCatalog(sources: DeclaredSource[], offers: OffersBySource) {
  const rows: ToolRow[] = [];
  const definitions: Definitions = new Map();
  const taken = new Set<string>();
  const withheld: Fault[] = [];

  for (const source of sources) {
    for (const listed of offers.get(source.name) ?? []) {
      const offer = pinOffer(listed);
      const { kind, name, pin } = offer;
      const exposedName = exposedNameFor(source.name, name, (candidate) => taken.has(candidate));
      taken.add(exposedName);
      const reason = listed.withheld ?? (await reasonToWithhold(offer));
      if (reason)
        withheld.push({
          path: ["sources", source.name],
          cause: `${exposedName} would be withheld. ${reason}`,
        });
      const state = reason
        ? "withheld"
        : source.quarantined?.[kind]?.includes(name)
          ? "quarantined"
          : "active";
      rows.push({ id: exposedName, sourceId: source.name, kind, name, exposedName, state, pin });
      definitions.set(
        definitionKey(offer),
        new PinnedDefinition({ ...offer, definition: stringifyJson(offer.definition) }),
      );
    }
  }
  const keys = throwawayKeys();
  const byId = new Map(sources.map((source) => [source.name, toCatalogSource(source, keys)]));
  const tools = toCatalogTools(byId, rows, definitions);
  return { tools, definitions, withheld, overlays: await attachOverlays(keys, { sources: byId, tools }) };
}

function toCatalogSource(
  { name, settings, tools, overlays = {}, ...declared }: DeclaredSource,
  keys: Keys,
): CatalogSource {
  const sealed = Object.entries(overlays).map(([tool, overlay]) => [
    tool,
    { ...tools[tool], overlay: sealOverlay(keys, { sourceId: name, name: tool }, overlay, undefined) },
  ]);
  const preset = findPreset(declared.preset);
  return {
    name,
    kind: settings.kind,
    preset: declared.preset ?? null,
    zone: declared.zone ?? preset?.zone ?? "external",
    content: declared.content ?? preset?.content ?? "records",
    prefixed: declared.prefix ?? true,
    toolSettings: {},
    declaredToolSettings: { ...tools, ...Object.fromEntries(sealed) },
  };
}
