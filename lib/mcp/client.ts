import { CLIENT_CAPABILITIES_META_KEY, LOG_LEVEL_META_KEY } from "@modelcontextprotocol/server";
import { MODERN_VERSION } from "@/lib/connectors/mcp/modern";
import type { Json, JsonObject } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";

/** `legacy` is every revision that begins with `initialize`. `modern` is 2026-07-28. */
export type Era = "legacy" | "modern";

/** What the sender of a request has said about itself, in that request or when its session began. */
export interface Client {
  era: Era;
  version: string;
  /** Tells apart the legacy sessions of one run. Empty for a client that has none. */
  session: string;
  capabilities: JsonObject;
  /** The least severe of `LOG_LEVELS` that it wants, as an index. Undefined if it wants no logs. */
  logSeverity: number | undefined;
}

const LOG_LEVELS: Json[] = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

export function severityOf(level: Json | undefined): number | undefined {
  const severity = level === undefined ? -1 : LOG_LEVELS.indexOf(level);
  return severity === -1 ? undefined : severity;
}

export function modernClient(meta: JsonObject): Client {
  return {
    era: "modern",
    version: MODERN_VERSION,
    session: "",
    capabilities: objectOr(meta[CLIENT_CAPABILITIES_META_KEY]),
    logSeverity: severityOf(meta[LOG_LEVEL_META_KEY]),
  };
}
