import { Sources } from "@/lib/catalog/sources";
import type { Context, Site } from "@/lib/context";
import { type Clock, systemClock } from "@/lib/core/clock";
import { newId } from "@/lib/core/ids";
import { consoleLog, type Log } from "@/lib/core/log";
import { openDatabase, openGatePool } from "@/lib/db/client";
import { loadKeys } from "@/lib/db/installation";
import { quietInOutage } from "@/lib/db/outage";
import { Signals } from "@/lib/db/signals";
import { FlowState } from "@/lib/flow/flow-state";
import { CallsInFlight } from "@/lib/gate/in-flight";
import { KnownTokens } from "@/lib/gate/known-tokens";
import { loadSnapshot } from "@/lib/gate/snapshot";
import { Snapshots } from "@/lib/gate/snapshots";
import { grantLedger } from "@/lib/grant-ledger/ledger";
import { GuardCache } from "@/lib/llm/guard/cache";
import { LlmState } from "@/lib/llm/state";
import { McpState } from "@/lib/mcp/state";
import { Recorder } from "@/lib/records/recorder";
import { ToolFinder } from "@/lib/search/tool-finder";

export interface ContextOptions {
  /** A database that is already migrated. */
  databaseUrl: string;
  secret: string;
  adminToken?: string;
  site: Site;
  clock?: Clock;
  log?: Log;
}

/**
 * Builds the context without starting anything: no source is contacted and no call is run.
 * That is enough for a command that only changes something.
 */
export async function openContext(
  options: ContextOptions,
  stopping = new AbortController().signal,
): Promise<Context & { close(): Promise<void> }> {
  const { databaseUrl, adminToken, site, clock = systemClock } = options;
  const log = quietInOutage(options.log ?? consoleLog, clock);
  const processId = newId("prc", clock.now());
  const db = openDatabase(databaseUrl, log);
  const gatePool = openGatePool(databaseUrl, log);
  const llm = new LlmState();
  const close = async () =>
    void (await Promise.all([db.$disconnect(), gatePool.end(), llm.providers.close()]));

  try {
    const keys = await loadKeys(db, options.secret);
    const basics = { processId, site, clock, log, keys, db, gatePool, stopping };
    const snapshots = new Snapshots(basics, await loadSnapshot(basics));
    const context: Context & { close(): Promise<void> } = {
      ...basics,
      adminTokenHash: adminToken ? keys.digest("token", adminToken) : undefined,
      signals: new Signals(databaseUrl, basics),
      recorder: new Recorder(basics),
      grantLedger,
      snapshots,
      sources: new Sources(),
      toolFinder: new ToolFinder(),
      knownTokens: new KnownTokens(basics.keys),
      inFlight: new CallsInFlight(basics),
      flow: new FlowState(basics),
      guardCache: new GuardCache(clock),
      llm,
      mcp: new McpState(basics),
      telemetry: {},
      get limits() {
        return snapshots.latest.limits;
      },
      close,
    };
    return context;
  } catch (error) {
    await close();
    throw error;
  }
}
