import { onTestFinished } from "vitest";
import type { CallerChannel, ConnectionHost, OfferKind, SourceFault } from "@/lib/connectors/connector";
import { connect, sourceSettingsSchema } from "@/lib/connectors/kinds";
import { defaultLimits, type Limits } from "@/lib/core/limits";
import type { JsonObject } from "@/lib/json/value";
import { TestClock } from "../clock";

export interface SourceOptions {
  limits?: Partial<Limits>;
  clock?: TestClock;
}

/** Connects as the catalog would, notes what the connection reports, and closes it when the test ends. */
export async function openSource(settings: object, { limits, clock = new TestClock() }: SourceOptions = {}) {
  const heard = { changes: 0, endings: [] as (SourceFault | undefined)[] };
  const allLimits = { ...defaultLimits, ...limits };
  const host: ConnectionHost = {
    clock,
    limits: () => allLimits,
    onOffersChanged: () => heard.changes++,
    onEnded: (fault) => heard.endings.push(fault),
  };
  const connection = await connect(sourceSettingsSchema.parse({ kind: "mcp", ...settings }), host);
  onTestFinished(() => connection.close());

  function call(
    name: string,
    args: JsonObject = {},
    options: CallerChannel & { runId?: string; kind?: OfferKind; definition?: JsonObject } = {},
  ) {
    const { runId = "run", kind = "tool", definition = { name }, ...channel } = options;
    return connection.call({ offer: { kind, name, definition }, arguments: args, runId, channel });
  }

  return { connection, call, heard, clock };
}

/** Stops a fixture server when the test ends. */
export async function untilTestEnds<Server extends { stop(): Promise<void> }>(starting: Promise<Server>) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

/** The delivery of a result with one block of text. */
export function answered(text: unknown) {
  return { kind: "answered", result: { content: [{ type: "text", text }] } };
}

export function failed(kind: "lost" | "not_sent", code: SourceFault["code"], message?: unknown) {
  return { kind, fault: message === undefined ? { code } : { code, message } };
}

/** The command that runs one of the official servers, such as `filesystem`. */
export function officialServer(name: string, ...args: string[]): string[] {
  return [process.execPath, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, ...args];
}

export const unrulyProgram = [process.execPath, "test/upstreams/unruly-stdio.mjs"];
