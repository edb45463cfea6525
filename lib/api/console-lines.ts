import { PassThrough } from "node:stream";
import { viewerFromCookies } from "@/lib/auth/session-cookie";
import type { Context } from "@/lib/context";
import { type Actor, authorize, type Permission } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { readJson } from "@/lib/http/body";
import { errorReply, openEndpoint } from "@/lib/http/endpoint";
import type { Endpoint } from "@/lib/http/exchange";

export interface Listener<Line> {
  /** Aborts when the browser stops listening. */
  signal: AbortSignal;
  tell(line: Line): void;
}

/** Answers a page of the console in lines of JSON: any number that `work` tells, then one with `result` or `error`. */
export function consoleLines<Line extends object>(
  permission: Permission,
  work: (context: Context, actor: Actor, input: unknown, listener: Listener<Line>) => Promise<unknown>,
): Endpoint {
  return openEndpoint(async (context, request) => {
    const viewer = await viewerFromCookies(context, (name) => request.header(name));
    if (!viewer) throw new GatehouseError("UNAUTHENTICATED", "Your session has ended. Sign in again.");
    authorize(viewer.actor, permission);
    const input = await readJson(context, request);

    const body = new PassThrough();
    const closed = new AbortController();
    body.on("close", () => closed.abort());
    request.left.addEventListener("abort", () => closed.abort());
    const tell = (line: Line) => void body.write(`${JSON.stringify(line)}\n`);
    work(context, viewer.actor, input, { signal: closed.signal, tell })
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
