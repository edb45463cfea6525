import { listingOf } from "@/lib/catalog/client-sources";
import { claudeCodeDefinitions } from "@/lib/catalog/coding/claude-code";
import { CLAUDE_CODE } from "@/lib/catalog/coding/names";
import { faultOf } from "@/lib/connectors/connector";
import { knownOffers } from "@/lib/connectors/known-offers";
import { sourcesOf, usesClaudeCode } from "./built-in-sources";
import type { LoadedConfig } from "./load";
import { describeFault, type Fault, Mistakes } from "./mistakes";
import { type OffersBySource, offlineCatalog } from "./offline-catalog";
import { strayNames } from "./stray-names";
import { unknownNames } from "./unknown-names";

export interface Validation {
  /** Of the sources whose tools are known without asking them. */
  offers: OffersBySource;
  warnings: string[];
}

/**
 * Checks all that needs neither a database nor a source, and throws with every mistake. With `partial`,
 * a name that the file does not declare is only a warning, since the console may have it.
 */
export async function validateConfig(config: LoadedConfig, { partial = false } = {}): Promise<Validation> {
  const namesOf = (section: { name: string }[]) => section.map(({ name }) => name);
  const known = {
    sources: namesOf(config.sources),
    teams: namesOf(config.teams),
    agents: namesOf(config.agents),
    providers: namesOf(config.providers),
    contracts: new Map(config.contracts.map(({ name, earlier }) => [name, earlier.length + 1])),
  };
  const unknown = [...unknownNames(config, known)];
  const { offers, unreadable } = await readOffers(config);
  const { tools, withheld } = await offlineCatalog(sourcesOf(config), offers);

  const mistakes = new Mistakes(config.file);
  for (const { path, cause } of [...(partial ? [] : unknown), ...strayNames(config, tools)]) {
    mistakes.add(config.placeOf(path), cause);
  }
  mistakes.throwIfAny();
  return {
    offers,
    warnings: [...unknown, ...unreadable, ...withheld].map((fault) => describeFault(config, fault)),
  };
}

/** A document that is missing here may well be there on the server, so that is no mistake in the file. */
export async function readOffers(config: LoadedConfig) {
  const { sources, limits } = config;
  const offers: OffersBySource = new Map();
  const unreadable: Fault[] = [];
  for (const { name, settings } of sources) {
    try {
      const known = await knownOffers(settings, limits);
      if (known) offers.set(name, known);
    } catch (error) {
      unreadable.push({ path: ["sources", name], cause: `its tools are unknown. ${faultOf(error).message}` });
    }
  }
  if (usesClaudeCode(config)) offers.set(CLAUDE_CODE, [...listingOf(claudeCodeDefinitions).offers.values()]);
  return { offers, unreadable };
}
