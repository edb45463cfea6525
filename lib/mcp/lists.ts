import { shownOf } from "@/lib/catalog/load";
import { GatehouseError } from "@/lib/core/errors";
import { isId } from "@/lib/core/ids";
import { usableTools } from "@/lib/gate/list-tools";
import { builtInDefinitions } from "@/lib/gate/wait-tool";
import { stringifyJson } from "@/lib/json/stringify";
import type { Exchange } from "./exchange";

/** Many clients read only the first page, so it is as long as their buffers allow: thousands of ordinary tools. */
const PAGE_BYTES = 8 * 1024 * 1024;

const BUILT_IN_TEXTS = builtInDefinitions.map((definition) => stringifyJson(definition));

export function unknownCursor(): GatehouseError {
  return new GatehouseError("INVALID_REQUEST", "The cursor is not one of this list's. List from the start.");
}

/** `tools/list` and `prompts/list`. A cursor is the id of the next entry, so changes in between repeat nothing. */
export function listOffers(exchange: Exchange, kind: "tool" | "prompt"): void {
  const { context, caller, client, request } = exchange;
  const cursor = request.params.cursor ?? "";
  if (typeof cursor !== "string" || (cursor !== "" && !isId("tool", cursor))) throw unknownCursor();

  const items: string[] = [];
  let bytes = 0;
  let nextCursor: string | undefined;
  for (const tool of usableTools(caller.snapshot, caller.agent, kind)) {
    const { id, listedName } = tool;
    const shown = shownOf(tool);
    if (!shown || id < cursor) continue;
    const text = context.mcp.definitions.textOf(shown, listedName, client.era);
    bytes += text.length;
    if (bytes > PAGE_BYTES && items.length > 0) {
      nextCursor = id;
      break;
    }
    items.push(text);
  }

  if (kind === "tool" && cursor === "") items.push(...BUILT_IN_TEXTS);
  exchange.succeedWithList(`${kind}s`, items, nextCursor);
}
