import type { CatalogTool } from "@/lib/catalog/load";
import { usableTools } from "@/lib/gate/list-tools";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Exchange } from "../exchange";
import { unknownCursor } from "../lists";
import { gatherClaims, RECENT, soleInternalSource } from "./claims";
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

  const [firstCheck, ...pages] = await Promise.all([
    routingCheck(exchange, sources, action),
    ...unfinished.map(async (source) => {
      const page = await readEntries(exchange, source, action, cursors?.get(source.id));
      return { source, entries: page?.entries ?? [], nextCursor: page?.nextCursor };
    }),
  ]);

  // An entry may only be newer than what its source last claimed.
  const doubted = pages.filter(({ source, entries }) => !entries.every((entry) => firstCheck(source, entry)));
  await gatherClaims(
    exchange,
    doubted.map(({ source }) => source),
    RECENT,
  );
  const isReachedAsItIs = await routingCheck(exchange, sources, action);

  const items = pages.flatMap(({ source, entries }) =>
    entries
      .map((entry) =>
        isReachedAsItIs(source, entry)
          ? entry
          : { ...entry, [address]: qualify(source, String(entry[address])) },
      )
      .map((entry) => stringifyJson(entry)),
  );
  const next = pages.flatMap(
    ({ source, nextCursor }): Cursors => (nextCursor === undefined ? [] : [[source.id, nextCursor]]),
  );
  exchange.succeedWithList(member, items, next.length > 0 ? writeCursor(exchange, next) : undefined);
}

/** Tells whether a read of a plain URI would go to the source that listed it. */
async function routingCheck(exchange: Exchange, sources: CatalogTool[], action: ListAction) {
  const claimants = soleInternalSource(sources) ? undefined : await gatherClaims(exchange, sources);
  return (source: CatalogTool, entry: JsonObject) => {
    const uri = action === "list" ? String(entry.uri) : prefixOf(String(entry.uriTemplate));
    return claimants ? ownerOf(uri, claimants) === source : !readQualified(uri);
  };
}

/** Sealed, so that one source's cursor cannot be sent to another. */
function writeCursor(exchange: Exchange, cursors: Cursors): string {
  const sealed = exchange.context.keys.seal(boundTo(exchange), stringifyJson(cursors));
  return Buffer.from(sealed).toString("base64url");
}

function readCursor(exchange: Exchange): Map<string, string> | undefined {
  const { cursor } = exchange.request.params;
  if (!cursor) return undefined;
  if (typeof cursor !== "string") throw unknownCursor();
  const text = exchange.context.keys.tryOpen(boundTo(exchange), Buffer.from(cursor, "base64url"));
  if (text === undefined) throw unknownCursor();
  return new Map(parseStored<Cursors>(text));
}

function boundTo({ caller, request }: Exchange): string {
  return `MCP cursor of ${caller.run.id} for ${request.method}`;
}
