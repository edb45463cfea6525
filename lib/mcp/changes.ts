import { hash } from "node:crypto";
import { shownOf } from "@/lib/catalog/load";
import type { OfferKind } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { type Caller, isStillAuthenticated } from "@/lib/gate/authenticate";
import { usableTools } from "@/lib/gate/list-tools";
import type { GateAgent, Snapshot } from "@/lib/gate/snapshot";
import type { HttpReply } from "@/lib/http/exchange";
import { KEEP_ALIVE_EVERY } from "@/lib/http/keep-alive";
import type { Client } from "./client";
import { EventStream } from "./event-stream";
import { notificationText } from "./rpc";

const LISTS = [
  ["tools", "tool"],
  ["prompts", "prompt"],
  ["resources", "resources"],
] as const;

/** Earlier clients fail on an event without data. */
const FIRST_VERSION_WITH_EMPTY_EVENTS = "2025-11-25";

export type ListName = (typeof LISTS)[number][0];

/** A digest of each list as one agent sees it, joined by dots. */
type View = string;

export interface ChangeListener {
  caller: Caller;
  seen: View;
  announce(list: ListName, view: View): void;
  tend?(now: number): void;
  end(): void;
}

export function viewOf(snapshot: Snapshot, agent: GateAgent): View {
  const digestOf = (kind: OfferKind) => {
    const entries = usableTools(snapshot, agent, kind).map(
      (tool) => `${tool.listedName} ${shownOf(tool)?.pin}`,
    );
    return hash("sha256", entries.join("\n"), "base64url").slice(0, 12);
  };
  return LISTS.map(([, kind]) => digestOf(kind)).join(".");
}

/** Returns a function that removes the listener. */
export function addListener(context: Context, listener: ChangeListener): () => void {
  const { listeners } = context.mcp;
  const { run, agent } = listener.caller;
  const ofRun = listeners.get(run.id) ?? new Set();
  if (ofRun.size >= context.limits.callsInFlightPerRun) {
    throw new GatehouseError(
      "TOO_MANY_CALLS",
      "This run has too many open streams (limit callsInFlightPerRun).",
    );
  }
  listeners.set(run.id, ofRun.add(listener));

  const { latest } = context.snapshots;
  catchUp(listener, viewOf(latest, latest.agents.get(agent.id) ?? agent));
  return () => {
    if (ofRun.delete(listener) && ofRun.size === 0) listeners.delete(run.id);
  };
}

/** Tells each listener of the lists that have changed for its own agent, and of no others. */
export function announceChanges(context: Context, snapshot: Snapshot): void {
  const views = new Map<GateAgent, View>();
  for (const listener of allListeners(context)) {
    const agent = snapshot.agents.get(listener.caller.agent.id);
    if (!agent || !isStillAuthenticated(context, listener.caller)) continue;
    const view = views.get(agent) ?? viewOf(snapshot, agent);
    views.set(agent, view);
    catchUp(listener, view);
  }
}

export function tendListeners(context: Context): void {
  const now = context.clock.now();
  for (const listener of allListeners(context)) {
    if (context.stopping.aborted || !isStillAuthenticated(context, listener.caller)) listener.end();
    else listener.tend?.(now);
  }
}

/** A legacy client's GET stream. Event ids are views, so a client that reconnects hears what it missed. */
export function openChangeStream(
  context: Context,
  caller: Caller,
  client: Client,
  lastEventId: string | undefined,
): HttpReply {
  const stream = new EventStream();
  let keepAliveAt = 0;
  const listener: ChangeListener = {
    caller,
    seen: lastEventId ?? viewOf(caller.snapshot, caller.agent),
    announce: (list, view) => stream.send(notificationText(`notifications/${list}/list_changed`), view),
    tend(now) {
      if (now < keepAliveAt) return;
      keepAliveAt = now + KEEP_ALIVE_EVERY;
      stream.keepAlive();
    },
    end: () => stream.end(),
  };
  stream.body.once("close", addListener(context, listener));
  if (client.version >= FIRST_VERSION_WITH_EMPTY_EVENTS) stream.send("", listener.seen);
  return stream.reply;
}

function catchUp(listener: ChangeListener, view: View): void {
  const [before, after] = [listener.seen.split("."), view.split(".")];
  listener.seen = view;
  for (const [index, [list]] of LISTS.entries()) {
    if (before[index] !== after[index]) listener.announce(list, view);
  }
}

function* allListeners({ mcp }: Context): Iterable<ChangeListener> {
  for (const ofRun of mcp.listeners.values()) yield* ofRun;
}
