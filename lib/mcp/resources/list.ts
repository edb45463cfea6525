import type { CatalogTool } from "@/lib/catalog/load";
import { usableTools } from "@/lib/gate/list-tools";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { Exchange } from "../exchange";
import { unknownCursor } from "../lists";
import { gatherClaims, soleInternalSource } from "./claims";
import { LISTS, type ListAction, readEntries } from "./pages";
import { ownerOf, prefixOf, qualify, readQualified } from "./routing";

/** For each source that has more to list, its id and its own cursor. */
type Cursors = [string, string][];

/** `resources/list` and `resources/templates/list`: every granted source's entries, without those of a sick one. */
export async function listResources(exchange: Exchange, action: ListAction): Promise<void> {
  const { member, address } = LISTS[action];
  const sources = usableTools(exchange.caller.snapshot, exchange.caller.agent, "resources");
  const cursors = readCursor(exchange);
  const unfinished = sources.filter(({ id }) => !cursors || cursors.has(id));

  const [isReachedAsItIs, ...pages] = await Promise.all([
    routingCheck(exchange, sources),
    ...unfinished.map(async (source) => ({
      source,
      ...(await readEntries(exchange, source, action, cursors?.get(source.id))),
    })),
  ]);

  const items = pages.flatMap(({ source, entries = [] }) =>
    entries.map((entry) => {
      const own = String(entry[address]);
      const isPlain = isReachedAsItIs(source, action === "list" ? own : prefixOf(own));
      return stringifyJson(isPlain ? entry : { ...entry, [address]: qualify(source, own) });
    }),
  );
  const next = pages.flatMap(
    ({ source, nextCursor }): Cursors => (nextCursor === undefined ? [] : [[source.id, nextCursor]]),
  );
  exchange.succeedWithList(member, items, next.length > 0 ? writeCursor(exchange, next) : undefined);
}

/** Tells whether a read of a plain URI would go to the source that listed it. */
async function routingCheck(exchange: Exchange, sources: CatalogTool[]) {
  if (soleInternalSource(sources)) return (_source: CatalogTool, uri: string) => !readQualified(uri);
  const claimants = await gatherClaims(exchange, sources);
  return (source: CatalogTool, uri: string) => ownerOf(uri, claimants) === source;
}

/** Sealed, so that one source's cursor cannot be sent to another. */
function writeCursor(exchange: Exchange, cursors: Cursors): string {
  const sealed = exchange.context.keys.seal(boundTo(exchange), stringifyJson(cursors));
  return Buffer.from(sealed).toString("base64url");
}

function readCursor(exchange: Exchange): Map<string, string> | undefined {
  const { cursor } = exchange.request.params;
  if (!cursor) return undefined;
  const text = exchange.context.keys.tryOpen(boundTo(exchange), Buffer.from(String(cursor), "base64url"));
  if (text === undefined) throw unknownCursor();
  return new Map(parseStored<Cursors>(text));
}

function boundTo({ caller, request }: Exchange): string {
  return `MCP cursor of ${caller.run.id} for ${request.method}`;
}
