import { INVALID_PARAMS } from "@modelcontextprotocol/server";
import type { CatalogTool } from "@/lib/catalog/load";

import { GatehouseError } from "@/lib/core/errors";
import { usableTools } from "@/lib/gate/list-tools";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { callThroughGate } from "../calls";
import { CACHE_HINTS, type Exchange } from "../exchange";
import { errorOf } from "../outcomes";
import { gatherClaims, RECENT, soleInternalSource } from "./claims";
import { ownerOf, readQualified } from "./routing";

const NO_OWNER =
  "RESOURCE_NOT_FOUND: No source that this agent may read lists this URI. To name its source, write gatehouse:SOURCE/URI.";

export async function readResource(exchange: Exchange): Promise<void> {
  const { uri: asked } = exchange.request.params;
  if (typeof asked !== "string") throw new GatehouseError("INVALID_REQUEST", "params needs a uri.");

  const qualified = readQualified(asked);
  const uri = qualified?.uri ?? asked;
  const tool = qualified
    ? offerName(exchange, qualified.sourceName)
    : (await findOwner(exchange, uri))?.exposedName;
  if (exchange.isFinished) return;
  if (tool === undefined) return exchange.fail({ code: INVALID_PARAMS, message: NO_OWNER, data: { uri } });

  const target = { kind: "resources", tool, arguments: { action: "read", uri } } as const;
  await callThroughGate(exchange, target, (current, outcome) => {
    if (outcome.result) current.succeed(underAskedUri(outcome.result, uri, asked), CACHE_HINTS);
    else current.fail(errorOf(outcome));
  });
}

/** Granted or not: the gate refuses on the record, and in the same words as for a source that does not exist. */
function offerName({ caller }: Exchange, sourceName: string): string {
  const offers = [...caller.snapshot.toolsByName.resources.values()];
  return offers.find((offer) => offer.sourceName === sourceName)?.exposedName ?? "";
}

async function findOwner(exchange: Exchange, uri: string): Promise<CatalogTool | undefined> {
  const sources = usableTools(exchange.caller.snapshot, exchange.caller.agent, "resources");
  return (
    soleInternalSource(sources) ??
    ownerOf(uri, await gatherClaims(exchange, sources)) ??
    ownerOf(uri, await gatherClaims(exchange, sources, RECENT))
  );
}

function underAskedUri(result: JsonObject, own: string, asked: string): JsonObject {
  if (own === asked || !Array.isArray(result.contents)) return result;
  const contents = result.contents.map((item) =>
    isJsonObject(item) && item.uri === own ? { ...item, uri: asked } : item,
  );
  return { ...result, contents };
}
