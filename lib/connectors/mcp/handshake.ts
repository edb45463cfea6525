import { SECOND } from "@/lib/core/clock";
import type { JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import type { Delivery } from "../connector";
import { misbehaved, toError } from "../faults";
import { CLIENT_INFO, envelope, MODERN_VERSION, routingHeaders } from "./modern";
import type { Peer } from "./peer";

const LEGACY_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"] as const;

/**
 * A 2025-era session is shared by every caller, so it declares only what cannot harm any of them. `roots` would
 * let one caller replace a file server's allowed folders. `sampling` would make servers drop their fallback for
 * the many callers that cannot sample.
 */
const LEGACY_CAPABILITIES = { elicitation: { form: {}, url: {} } };

/** How long a legacy server may leave `server/discover` unanswered before it is asked in its own way. */
const PROBE_MS = 10 * SECOND;

/** What a source and Gatehouse have settled on. */
export interface Agreement {
  version: string;
  capabilities: JsonObject;
}

/** Tells how long the handshake may still take. */
export type TimeLeft = () => number;

/** Resolves with nothing if the source does not speak the 2026 era. */
export async function discover(peer: Peer, timeLeft: TimeLeft): Promise<Agreement | undefined> {
  const method = "server/discover";
  const delivery = await peer.request(method, () => ({ _meta: envelope() }), {
    patienceMs: Math.min(PROBE_MS, timeLeft() / 2),
    headers: routingHeaders(method, {}),
  });
  if (delivery.kind !== "answered") return undefined;
  const { supportedVersions, capabilities } = delivery.result;
  if (!Array.isArray(supportedVersions) || !supportedVersions.includes(MODERN_VERSION)) return undefined;
  return { version: MODERN_VERSION, capabilities: objectOr(capabilities) };
}

export function initialize(peer: Peer, timeLeft: TimeLeft): Promise<Delivery> {
  const params = {
    protocolVersion: LEGACY_VERSIONS[0],
    capabilities: LEGACY_CAPABILITIES,
    clientInfo: CLIENT_INFO,
  };
  return peer.request("initialize", () => params, { patienceMs: timeLeft() });
}

/** Reads the answer to `initialize`. Throws a `SourceError`. */
export function toAgreement(delivery: Delivery): Agreement {
  const { protocolVersion, capabilities } = resultOf(delivery, "initialize");
  const version = LEGACY_VERSIONS.find((known) => known === protocolVersion);
  if (!version)
    throw toError(misbehaved("The source speaks a revision of MCP that Gatehouse does not know."));
  return { version, capabilities: objectOr(capabilities) };
}

/** The result of one of Gatehouse's own requests. Throws a `SourceError`. */
export function resultOf(delivery: Delivery, method: string): JsonObject {
  if (delivery.kind === "answered") return delivery.result;
  if ("fault" in delivery) throw toError(delivery.fault);
  const cause = delivery.kind === "refused" ? ` with JSON-RPC error ${delivery.error.code}` : "";
  throw toError(misbehaved(`The source refused ${method}${cause}.`));
}
