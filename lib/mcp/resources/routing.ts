import type { CatalogTool } from "@/lib/catalog/load";

const ZONES_BY_TRUST = ["internal", "trusted", "external"];
const QUALIFIED = /^gatehouse:([\w-]+)\/(.*)$/s;

type Source = Pick<CatalogTool, "sourceName" | "zone">;

/** The URIs that a source has said are its own. */
export interface Claims {
  uris: Set<string>;
  /** Of each template, the text before its first variable. */
  prefixes: string[];
  schemes: Set<string>;
}

/** A source with no `claims` could not be asked. */
export interface Claimant<Offer extends Source = Source> {
  source: Offer;
  claims: Claims | undefined;
}

export function toClaims(uris: string[], templates: string[]): Claims {
  // A template that leaves even the scheme open would claim everything.
  const prefixes = templates.map(prefixOf).filter(schemeOf);
  return { uris: new Set(uris), prefixes, schemes: new Set([...uris, ...prefixes].map(schemeOf)) };
}

export function prefixOf(template: string): string {
  return template.split("{", 1)[0] ?? "";
}

/** The form in which a URI, or a template, names its source. */
export function qualify(source: Source, uri: string): string {
  return `gatehouse:${source.sourceName}/${uri}`;
}

export function readQualified(uri: string): { sourceName: string; uri: string } | undefined {
  const [, sourceName, own] = QUALIFIED.exec(uri) ?? [];
  return sourceName && own !== undefined ? { sourceName, uri: own } : undefined;
}

/**
 * The one source that a plain URI is sent to. A scheme belongs to the most trusted zone that uses it, so that an
 * outside source cannot draw an inside one's URIs to itself. `claimants` are oldest first, which settles ties.
 */
export function ownerOf<Offer extends Source>(uri: string, claimants: Claimant<Offer>[]): Offer | undefined {
  if (readQualified(uri)) return undefined;
  const scheme = schemeOf(uri);
  const users = claimants.filter(({ claims }) => claims?.schemes.has(scheme));
  const bestRank = Math.min(...users.map(rankOf));
  const rivals = users.filter((user) => rankOf(user) === bestRank);

  const lister = rivals.find(({ claims }) => claims?.uris.has(uri));
  if (lister) return lister.source;
  // It may belong to a more trusted source that cannot be asked just now.
  if (claimants.some((other) => !other.claims && rankOf(other) < bestRank)) return undefined;

  const fits = rivals.map(({ claims }) => longestPrefix(uri, claims?.prefixes ?? []));
  const bestFit = Math.max(0, ...fits);
  if (bestFit > 0) return rivals[fits.indexOf(bestFit)]?.source;

  // Tools link to resources that no list names. Such a URI is never sent outside on a guess.
  const inside = (users.length > 0 ? rivals : claimants).filter(({ source }) => source.zone === "internal");
  return inside.length === 1 ? inside[0]?.source : undefined;
}

function longestPrefix(uri: string, prefixes: string[]): number {
  return prefixes.reduce(
    (longest, prefix) => Math.max(longest, uri.startsWith(prefix) ? prefix.length : 0),
    0,
  );
}

function rankOf({ source }: Claimant): number {
  return ZONES_BY_TRUST.indexOf(source.zone);
}

function schemeOf(uri: string): string {
  return uri.slice(0, uri.indexOf(":") + 1).toLowerCase();
}
