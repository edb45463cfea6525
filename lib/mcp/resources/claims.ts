import type { CatalogTool } from "@/lib/catalog/load";
import { MINUTE, SECOND } from "@/lib/core/clock";
import type { Exchange } from "../exchange";
import { type Entries, LISTS, type ListAction, readEntries } from "./pages";
import { type Claimant, type Claims, toClaims } from "./routing";

/** Before a URI is taken to have no owner, claims older than this are asked for again. */
export const RECENT = SECOND;

const FRESH_FOR = MINUTE;
const REMEMBERED_CLAIMS = 1000;

export interface KnownClaims {
  askedAt: number;
  claims: Promise<Claims | undefined>;
}

/** Every URI belongs to an agent's only source if that is internal, and then nothing has to be listed to know it. */
export function soleInternalSource(sources: CatalogTool[]): CatalogTool | undefined {
  return sources.length === 1 && sources[0]?.zone === "internal" ? sources[0] : undefined;
}

/** Each source's claims, asked anew if they are older than `maxAgeMs`. */
export function gatherClaims(
  exchange: Exchange,
  sources: CatalogTool[],
  maxAgeMs = FRESH_FOR,
): Promise<Claimant<CatalogTool>[]> {
  const { mcp, clock } = exchange.context;
  return Promise.all(
    sources.map(async (source) => {
      const key = `${exchange.caller.run.id} ${source.id}`;
      let known = mcp.claims.get(key);
      if (!known || clock.now() - known.askedAt >= maxAgeMs) {
        if (mcp.claims.size >= REMEMBERED_CLAIMS) mcp.claims.clear();
        const earlier = known?.claims;
        known = {
          askedAt: clock.now(),
          claims: askForClaims(exchange, source).then((claims) => claims ?? earlier),
        };
        mcp.claims.set(key, known);
      }
      return { source, claims: await known.claims };
    }),
  );
}

/** Never rejects. */
async function askForClaims(exchange: Exchange, source: CatalogTool): Promise<Claims | undefined> {
  const ask = (action: ListAction) => readEntries(exchange, source, action).catch(() => undefined);
  const [resources, templates] = await Promise.all([ask("list"), ask("templates")]);
  if (!resources || !templates) return undefined;
  return toClaims(addressesOf(resources, "list"), addressesOf(templates, "templates"));
}

function addressesOf({ entries }: Entries, action: ListAction): string[] {
  return entries.map((entry) => String(entry[LISTS[action].address]));
}
