import { PassThrough, type Readable } from "node:stream";
import { viewerFromCookies } from "@/lib/auth/session-cookie";
import { findViewer } from "@/lib/auth/sessions";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { coalesce } from "@/lib/core/coalesce";
import { GatehouseError } from "@/lib/core/errors";
import { openEndpoint } from "@/lib/http/endpoint";

const TOPICS = ["call", "finding", "snapshot", "source", "delivery", "reconnected"] as const;
const KEEP_ALIVE = 15 * SECOND;
/** However busy the gate is, a browser refreshes at most once in this time. */
const PAUSE = SECOND / 2;

/** Tells a signed-in browser only that something changed. It fetches the page again to learn what. */
export const consoleChanges = openEndpoint(async (context, request) => {
  const viewer = await viewerFromCookies(context, (name) => request.header(name));
  if (!viewer) throw new GatehouseError("UNAUTHENTICATED", "Sign in to the console first.");

  return {
    status: 200,
    // `no-transform` and `x-accel-buffering` keep compression and proxies from holding events back.
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
    body: streamChanges(context, viewer.sessionId, request.left),
  };
});

/** Starts with `changed`, since whatever happened before the browser connected was missed. */
export function streamChanges(context: Context, sessionId: string, left: AbortSignal): Readable {
  const { clock, signals, stopping } = context;
  const stream = new PassThrough();
  let changed = true;
  let cancelKeepAlive: (() => void) | undefined;

  const speak = coalesce(async () => {
    if (!stream.writable) return;
    const event = changed ? "changed" : "alive";
    changed = false;
    // Some pages are drawn from the snapshot. Told before it has caught up, a browser would keep the old state.
    if (event === "changed") await context.snapshots.refresh();
    const viewer = await findViewer(context, sessionId);
    if (!stream.writable) return;

    stream.write(`data: ${viewer ? event : "signed out"}\n\n`);
    if (!viewer) return end();
    cancelKeepAlive?.();
    cancelKeepAlive = clock.after(KEEP_ALIVE, speakSoon);
    await new Promise<void>((resume) => clock.after(PAUSE, resume));
  });

  function speakSoon() {
    speak().catch((error) => {
      if (!stream.writable) return;
      context.log.error("Telling a browser of changes", error);
      end();
    });
  }

  function noteChange() {
    if (changed) return;
    changed = true;
    speakSoon();
  }

  function end() {
    for (const stopListening of listeners) stopListening();
    stopping.removeEventListener("abort", end);
    cancelKeepAlive?.();
    if (stream.writable) stream.end();
  }

  const listeners = TOPICS.map((topic) => signals.on(topic, noteChange));
  stopping.addEventListener("abort", end);
  left.addEventListener("abort", end);
  stream.on("close", end);

  if (stopping.aborted || left.aborted) end();
  else speakSoon();
  return stream;
}
