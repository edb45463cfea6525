import { SECOND } from "@/lib/core/clock";
import type { Connection, ConnectionHost } from "../connector";
import { toError } from "../faults";
import { McpConnection } from "./connection";
import { type Agreement, discover, initialize, type TimeLeft, toAgreement } from "./handshake";
import { MODERN_VERSION } from "./modern";
import { Peer } from "./peer";
import type { McpSettings } from "./settings";
import { startChild } from "./transports/child";
import { LegacySseTransport } from "./transports/legacy-sse";
import { StdioTransport } from "./transports/stdio";
import { StreamableHttpTransport } from "./transports/streamable-http";

const MAX_CONNECT_SECONDS = 30;

/** How a server that knows only legacy SSE turns away a POST to its stream's URL. */
const SIGNS_OF_LEGACY_SSE = [400, 404, 405];

interface Attempt {
  settings: McpSettings;
  host: ConnectionHost;
  timeLeft: TimeLeft;
}

export function connectMcp(settings: McpSettings, host: ConnectionHost): Promise<Connection> {
  const deadline = host.clock.now() + Math.min(host.limits().callSeconds, MAX_CONNECT_SECONDS) * SECOND;
  const attempt = { settings, host, timeLeft: () => Math.max(deadline - host.clock.now(), SECOND) };
  if (settings.command) return overStdio(attempt);
  return settings.transport === "sse" ? overLegacySse(attempt) : overHttp(attempt);
}

/**
 * `initialize` goes first: some 2025-era programs crash or hang on any other opening, and silence cannot be told
 * from a slow start. So the era, on which definitions and their pins may depend, never varies with timing.
 */
async function overStdio({ settings, host, timeLeft }: Attempt): Promise<Connection> {
  const child = await startChild(settings);
  const peer = new Peer(host, (events) => new StdioTransport(child, events));
  return establish(peer, host, async () => {
    const greeting = await initialize(peer, timeLeft);
    return (greeting.kind === "refused" && (await discover(peer, timeLeft))) || toAgreement(greeting);
  });
}

async function overHttp(attempt: Attempt): Promise<Connection> {
  const { settings, host, timeLeft } = attempt;
  const peer = new Peer(host, (events) => new StreamableHttpTransport(settings, events));
  try {
    return await establish(peer, host, async () => {
      const modern = await discover(peer, timeLeft);
      if (modern) return modern;
      peer.transport.lastStatus = 0;
      const legacy = toAgreement(await initialize(peer, timeLeft));
      peer.transport.adoptSession(legacy.version);
      return legacy;
    });
  } catch (error) {
    if (settings.transport || !SIGNS_OF_LEGACY_SSE.includes(peer.transport.lastStatus)) throw error;
    return overLegacySse(attempt, error);
  }
}

/** `earlierError` says more than a fallback's own, unless the source turns out to speak SSE. */
async function overLegacySse(
  { settings, host, timeLeft }: Attempt,
  earlierError?: unknown,
): Promise<Connection> {
  const peer = new Peer(host, (events) => new LegacySseTransport(settings, events));
  peer.transport.open();
  try {
    return await establish(peer, host, async () => toAgreement(await initialize(peer, timeLeft)));
  } catch (error) {
    throw peer.transport.hasOpened ? error : (earlierError ?? error);
  }
}

async function establish(
  peer: Peer,
  host: ConnectionHost,
  agree: () => Promise<Agreement>,
): Promise<Connection> {
  const connection = new McpConnection(peer, host);
  const giveUp = () => void connection.close();
  host.unwanted?.addEventListener("abort", giveUp);
  try {
    host.unwanted?.throwIfAborted();
    const agreement = await agree();
    if (agreement.version !== MODERN_VERSION) await peer.tell({ method: "notifications/initialized" });
    await connection.start(agreement);
    if (peer.endedBy) throw toError(peer.endedBy);
    peer.onEnded = (fault) => host.onEnded(fault);
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  } finally {
    host.unwanted?.removeEventListener("abort", giveUp);
  }
}
