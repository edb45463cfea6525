import type { Context } from "@/lib/context";
import type { Actor, Permission } from "@/lib/core/actor";
import { readJson, readQuery } from "@/lib/http/body";
import { adminEndpoint } from "@/lib/http/endpoint";
import { type Endpoint, jsonReply } from "@/lib/http/exchange";
import { exportCase } from "@/lib/replay/export/export-case";
import { replayChange, replayRules } from "@/lib/replay/requests";
import { suggestRules } from "@/lib/replay/suggestions/suggest";
import type { Watcher } from "@/lib/replay/walk";
import { lookup } from "./admin";
import { consoleLines } from "./console-lines";

const PROGRESS_EVERY_MS = 100;

type Work = (context: Context, actor: Actor, input: unknown, watcher: Watcher) => Promise<unknown>;

export const getTraceCase = lookup(exportCase);

export const postReplay = adminEndpoint(async (context, request, actor) =>
  jsonReply(await replayRules(context, actor, await readJson(context, request), { signal: request.left })),
);

export const getSuggestions = adminEndpoint(async (context, request, actor) =>
  jsonReply(await suggestRules(context, actor, readQuery(request), { signal: request.left })),
);

export const consoleReplay = withProgress("manage the policy", replayChange);
export const consoleSuggestions = withProgress("see the policy", suggestRules);

/** Its lines have `progress`. Leaving stops the work. */
function withProgress(permission: Permission, work: Work): Endpoint {
  return consoleLines(permission, (context, actor, input, { signal, tell }) => {
    let toldAt = 0;
    const onProgress: Watcher["onProgress"] = (progress) => {
      if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = performance.now();
      tell({ progress });
    };
    return work(context, actor, input, { signal, onProgress });
  });
}
