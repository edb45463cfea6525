import { specTypeSchemas } from "@modelcontextprotocol/server";
import type { CatalogTool } from "@/lib/catalog/load";
import { SECOND } from "@/lib/core/clock";
import { callTool } from "@/lib/gate/call-tool";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { Cancellation } from "../cancellation";
import type { Exchange } from "../exchange";

/** A source that takes longer is left out, so that the others' entries arrive before the client gives up. */
const PATIENCE = 10 * SECOND;
const MAX_PAGES = 50;
const ENOUGH_ENTRIES = 5000;

export const LISTS = {
  list: { member: "resources", address: "uri", schema: specTypeSchemas.Resource },
  templates: {
    member: "resourceTemplates",
    address: "uriTemplate",
    schema: specTypeSchemas.ResourceTemplate,
  },
} as const;

export type ListAction = keyof typeof LISTS;

export interface Entries {
  entries: JsonObject[];
  nextCursor: string | undefined;
}

/**
 * One source's resources or templates, through the gate. Many clients never follow a cursor, so several pages are
 * read at once. Undefined if the source gave no answer.
 */
export async function readEntries(
  { context, caller }: Exchange,
  source: CatalogTool,
  action: ListAction,
  firstCursor?: string,
): Promise<Entries | undefined> {
  const { member, schema } = LISTS[action];
  const signal = new Cancellation();
  const cancelTimer = context.clock.after(PATIENCE, () => signal.cancel());
  const request = { entry: "mcp", kind: "resources", tool: source.exposedName, waitSeconds: 0 } as const;
  const followed = new Set([firstCursor]);
  let entries: JsonObject[] = [];
  let cursor = firstCursor;

  try {
    do {
      const args: JsonObject = cursor === undefined ? { action } : { action, cursor };
      const call = callTool(context, caller, { ...request, arguments: args, channel: { signal } });
      const outcome = await Promise.race([call, whenCancelled(signal)]);
      // A source that refuses, as one without templates does, has answered that there are no more.
      if (outcome?.error) return { entries, nextCursor: undefined };
      if (!outcome?.result) return followed.size > 1 ? { entries, nextCursor: cursor } : undefined;

      const { [member]: page, nextCursor } = outcome.result;
      const objects = Array.isArray(page) ? page.filter(isJsonObject) : [];
      // Clients refuse a whole list over one malformed entry.
      entries = entries.concat(objects.filter((entry) => !schema["~standard"].validate(entry).issues));
      cursor = typeof nextCursor === "string" && !followed.has(nextCursor) ? nextCursor : undefined;
      followed.add(cursor);
    } while (cursor !== undefined && followed.size <= MAX_PAGES && entries.length < ENOUGH_ENTRIES);
    return { entries, nextCursor: cursor };
  } finally {
    cancelTimer();
  }
}

/** A call that is waiting for its source to connect does not hear the signal. */
function whenCancelled(signal: Cancellation): Promise<undefined> {
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
}
