import { PassThrough } from "node:stream";
import { viewerFromCookies } from "@/lib/auth/session-cookie";
import type { Context } from "@/lib/context";
import { type Actor, authorize, type Permission } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { readJson, readQuery } from "@/lib/http/body";
import { adminEndpoint, errorReply, openEndpoint } from "@/lib/http/endpoint";
import { type Endpoint, jsonReply } from "@/lib/http/exchange";
import { exportCase } from "@/lib/replay/export/export-case";
import { replayChange, replayRules } from "@/lib/replay/requests";
import { suggestRules } from "@/lib/replay/suggestions/suggest";
import type { Watcher } from "@/lib/replay/walk";
import { lookup } from "./admin";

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

/** Answers in lines of JSON: any number with `progress`, then one with `result` or `error`. Leaving stops the work. */
function withProgress(permission: Permission, work: Work): Endpoint {
  return openEndpoint(async (context, request) => {
    const viewer = await viewerFromCookies(context, request.header("cookie"));
    if (!viewer) throw new GatehouseError("UNAUTHENTICATED", "Your session has ended. Sign in again.");
    authorize(viewer.actor, permission);
    const input = await readJson(context, request);

    const body = new PassThrough();
    const closed = new AbortController();
    body.on("close", () => closed.abort());
    request.left.addEventListener("abort", () => closed.abort());
    let toldAt = 0;
    const onProgress: Watcher["onProgress"] = (progress) => {
      if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = performance.now();
      body.write(`${JSON.stringify({ progress })}\n`);
    };
    work(context, viewer.actor, input, { signal: closed.signal, onProgress })
      .then(
        (result) => JSON.stringify({ result }),
        (error) => errorReply(context, error).body,
      )
      .then((line) => body.end(`${line}\n`));

    // `no-transform` and `x-accel-buffering` keep compression and proxies from holding lines back.
    const headers = {
      "content-type": "application/x-ndjson",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    };
    return { status: 200, headers, body };
  });
}
