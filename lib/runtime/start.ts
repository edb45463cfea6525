import { setMaxListeners } from "node:events";
import { signWhatIsNew } from "@/lib/audit/checkpoints";
import { finishErasures } from "@/lib/audit/erasure";
import { applyRetention } from "@/lib/audit/retention";
import { updateClaudeCodeSource } from "@/lib/catalog/coding/source";
import { applyConfig } from "@/lib/config/apply";
import type { LoadedConfig } from "@/lib/config/load";
import { reportStrayNames } from "@/lib/config/report-stray-names";
import type { Context } from "@/lib/context";
import { finishesWithin, HOUR, MINUTE, repeat, SECOND } from "@/lib/core/clock";
import { openDueDrill } from "@/lib/drills/open-drill";
import { startApproved } from "@/lib/gate/start-approved";
import { eraseWhatIsDue, sweep } from "@/lib/gate/sweep";
import { catchUpLedger } from "@/lib/grant-ledger/ledger";
import { checkAlerts } from "@/lib/insights/dashboards/alerts/check";
import { eraseOldTallies, tallyRecords } from "@/lib/insights/dashboards/tally/tally";
import { eraseOldNotes } from "@/lib/llm/notes";
import { startMcp } from "@/lib/mcp/start";
import { Courier } from "@/lib/notifications/courier";
import { eraseOldDeliveries } from "@/lib/notifications/queue";
import { deliver } from "@/lib/outreach/deliver";
import type { TelemetrySettings } from "@/lib/telemetry/settings";
import { startTelemetry } from "@/lib/telemetry/start";
import { type ContextOptions, openContext } from "./context";

const POLL_VERSION_EVERY = SECOND / 4;
const SWEEP_EVERY = SECOND;
const ERASE_EVERY = 10 * SECOND;
const ERASE_DELIVERIES_EVERY = 10 * MINUTE;
const CHECK_DRILLS_EVERY = 2 * SECOND;
const TALLY_EVERY = 2 * SECOND;
const CHECK_ALERTS_EVERY = MINUTE;
const ERASE_TALLIES_EVERY = HOUR;
const CHECKPOINT_EVERY = 5 * MINUTE;
const RETENTION_EVERY = 15 * MINUTE;
const LAST_CHECKPOINT_WITHIN = 4 * SECOND;
const DRAIN_FOR = 10 * SECOND;

export interface Runtime extends Context {
  /** Answers waiting callers with "pending", lets running calls and `otherWork` end, and then closes everything. */
  stop(otherWork?: Promise<void>): Promise<void>;
}

/** Starts one process's gate: its snapshot, its links to the sources, and its sweeps. */
export async function startRuntime(
  options: ContextOptions & { config?: LoadedConfig; telemetry?: TelemetrySettings },
): Promise<Runtime> {
  const stopping = new AbortController();
  // Every waiting caller listens to it.
  setMaxListeners(0, stopping.signal);
  const context = await openContext(options, stopping.signal);
  const { clock, signals, snapshots, sources, inFlight } = context;
  let stopJobs: (() => Promise<void>)[] = [];

  async function stop(otherWork?: Promise<void>): Promise<void> {
    stopping.abort();
    await finishesWithin(clock, DRAIN_FOR, Promise.all([inFlight.idle(), otherWork]));
    await sources.stop();
    // Calls that were cut short now record that their outcome is unknown.
    await finishesWithin(clock, DRAIN_FOR, inFlight.idle());
    await Promise.all(stopJobs.map((stopJob) => stopJob()));
    if (stopJobs.length > 0) await signLastCheckpoint(context);
    await signals.stop();
    await context.close();
  }

  try {
    await catchUpLedger(context);
    if (options.config) await applyConfig(context, options.config);
    await updateClaudeCodeSource(context);
    await signals.start();
    signals.on("snapshot", snapshots.refresh);
    signals.on("approved", (callId) => startApproved(context, callId));
    if (options.config) await reportStrayNames(context, options.config);
    sources.start(context);

    await sweep(context);
    stopJobs = [
      await startTelemetry(context, options.telemetry),
      startMcp(context),
      new Courier(context, deliver).start(),
      repeat(
        clock,
        ERASE_DELIVERIES_EVERY,
        loggingFailure(context, "Erasing old deliveries", eraseOldDeliveries),
      ),
      repeat(clock, POLL_VERSION_EVERY, async () => void (await snapshots.refresh())),
      repeat(clock, SWEEP_EVERY, loggingFailure(context, "Sweeping calls", sweep)),
      repeat(clock, CHECKPOINT_EVERY, loggingFailure(context, "Signing a checkpoint", signWhatIsNew)),
      repeat(clock, RETENTION_EVERY, loggingFailure(context, "Applying retention", applyRetention)),
      repeat(clock, ERASE_EVERY, loggingFailure(context, "Erasing payloads", finishErasures)),
      repeat(clock, ERASE_EVERY, loggingFailure(context, "Erasing old answers", eraseWhatIsDue)),
      repeat(clock, RETENTION_EVERY, loggingFailure(context, "Erasing old notes", eraseOldNotes)),
      repeat(clock, CHECK_DRILLS_EVERY, loggingFailure(context, "Opening a drill", openDueDrill)),
      repeat(clock, TALLY_EVERY, loggingFailure(context, "Adding up calls", tallyRecords)),
      repeat(clock, CHECK_ALERTS_EVERY, loggingFailure(context, "Checking for alerts", checkAlerts)),
      repeat(clock, ERASE_TALLIES_EVERY, loggingFailure(context, "Erasing old tallies", eraseOldTallies)),
    ];
  } catch (error) {
    await stop();
    throw error;
  }

  let stopped: Promise<void> | undefined;
  return Object.assign(context, { stop: (otherWork?: Promise<void>) => (stopped ??= stop(otherWork)) });
}

/** A long backlog or a database that hangs does not hold up the stop. The next process signs the rest. */
async function signLastCheckpoint(context: Context): Promise<void> {
  const sign = loggingFailure(context, "Signing the last checkpoint", () =>
    signWhatIsNew(context, AbortSignal.timeout(LAST_CHECKPOINT_WITHIN / 2)),
  );
  await finishesWithin(context.clock, LAST_CHECKPOINT_WITHIN, sign());
}

/** Only the first failure of a series is logged. */
function loggingFailure(context: Context, attempt: string, job: (context: Context) => Promise<unknown>) {
  let failing = false;
  return async () => {
    try {
      await job(context);
      failing = false;
    } catch (error) {
      if (!failing) context.log.error(attempt, error);
      failing = true;
    }
  };
}
