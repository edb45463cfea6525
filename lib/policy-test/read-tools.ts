import { prefixOf } from "@/lib/catalog/names";
import { findPreset } from "@/lib/catalog/presets/presets";
import { reasonToWithhold } from "@/lib/catalog/withhold";
import { check, type Entry, namedEntries } from "@/lib/config/check";
import type { OffersBySource } from "@/lib/config/offline-catalog";
import type { DeclaredSource } from "@/lib/config/read-source";
import type { Offer } from "@/lib/connectors/connector";
import { definitionSchema } from "./case-schema";

/**
 * Adds to `known` the tools of the sources that would have to be asked: those that a preset or the
 * configuration names, which take any arguments, and those that the case file defines.
 */
export async function readTools(
  section: Entry,
  sources: DeclaredSource[],
  known: OffersBySource,
): Promise<OffersBySource> {
  const unlisted = new Map(
    sources
      .filter(({ name }) => !known.has(name))
      .map((source) => [source.name, new Map(namesIn(source).map((name) => [name, toOffer(name)]))]),
  );

  for (const entry of namedEntries(section)) {
    const refuse = (cause: string) => entry.document.refuse(entry.path, cause);
    const source = sources.find(({ name }) => entry.name.startsWith(prefixOf(name)))?.name;
    const definition = check(entry, definitionSchema, Object.keys(definitionSchema.shape));
    if (source === undefined) refuse("must be source__tool, with a source of the configuration file");
    else if (known.has(source)) refuse(`cannot be defined here: the tools of ${source} are already known`);
    else if (definition) {
      const offer = toOffer(entry.name.slice(prefixOf(source).length), definition);
      const fault = await reasonToWithhold(offer);
      if (fault) refuse(`would be withheld. ${fault}`);
      unlisted.get(source)?.set(offer.name, offer);
    }
  }
  return new Map([
    ...known,
    ...[...unlisted].map(([source, offers]): [string, Offer[]] => [source, [...offers.values()]]),
  ]);
}

function namesIn({ preset, tools, quarantined }: DeclaredSource): string[] {
  const { effects = {}, tools: usual = {} } = findPreset(preset) ?? {};
  return [
    ...Object.values<string[]>(effects).flat(),
    ...Object.keys({ ...usual, ...tools }),
    ...(quarantined?.tool ?? []),
  ];
}

function toOffer(name: string, definition: object = {}): Offer {
  const given = Object.entries(definition).filter(([, value]) => value !== undefined);
  return {
    kind: "tool",
    name,
    definition: { name, inputSchema: { type: "object" }, ...Object.fromEntries(given) },
  };
}
