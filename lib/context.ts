import type pg from "pg";
import type { Network } from "@/lib/auth/client-address";
import type { Sources } from "@/lib/catalog/sources";
import type { Clock } from "@/lib/core/clock";
import type { Limits } from "@/lib/core/limits";
import type { Log } from "@/lib/core/log";
import type { Keys } from "@/lib/crypto/keys";
import type { Database } from "@/lib/db/client";
import type { Signals } from "@/lib/db/signals";
import type { Demo } from "@/lib/demo/demo";
import type { FlowState } from "@/lib/flow/flow-state";
import type { CallsInFlight } from "@/lib/gate/in-flight";
import type { KnownTokens } from "@/lib/gate/known-tokens";
import type { Snapshots } from "@/lib/gate/snapshots";
import type { GrantLedger } from "@/lib/grant-ledger/ledger";
import type { GuardCache } from "@/lib/llm/guard/cache";
import type { LlmState } from "@/lib/llm/state";
import type { McpState } from "@/lib/mcp/state";
import type { Recorder } from "@/lib/records/recorder";
import type { ToolFinder } from "@/lib/search/tool-finder";
import type { Telemetry } from "@/lib/telemetry/start";

/** All the state of one process. It is built once, and every `lib` function that needs state receives it. */
export interface Context {
  processId: string;
  site: Site;
  clock: Clock;
  log: Log;
  keys: Keys;
  /** The keyed digest of `GATEHOUSE_ADMIN_TOKEN`, if that is set. */
  adminTokenHash: string | undefined;
  db: Database;
  /** Only for the statements on every call's path. */
  gatePool: pg.Pool;
  signals: Signals;
  recorder: Recorder;
  grantLedger: GrantLedger;
  snapshots: Snapshots;
  sources: Sources;
  toolFinder: ToolFinder;
  knownTokens: KnownTokens;
  inFlight: CallsInFlight;
  flow: FlowState;
  guardCache: GuardCache;
  llm: LlmState;
  mcp: McpState;
  telemetry: Telemetry;
  /** Only in the demo's workspace. */
  demo?: Demo;
  readonly limits: Limits;
  /** Aborts when the process begins to stop. Whatever waits or streams ends then. */
  stopping: AbortSignal;
}

export interface Site {
  /** The origin at which people and agents reach Gatehouse, with no trailing slash. */
  url: string;
  /** The name or address that it listens on. */
  host: string;
  /** The peers whose `X-Forwarded-For` is believed. */
  trustedProxies?: Network[];
}
