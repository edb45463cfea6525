import type { Context } from "@/lib/context";
import { finishesWithin, repeat, SECOND } from "@/lib/core/clock";
import type { Metrics } from "./metrics";
import type { TelemetrySettings } from "./settings";
import { SiemExport } from "./siem";
import type { Spans } from "./spans";

const EXPORT_EVERY = SECOND;
const LAST_SPANS_WITHIN = 2 * SECOND;

/** What is switched on in this process. */
export interface Telemetry {
  metrics?: Metrics;
  /** The keyed digest of `GATEHOUSE_METRICS_TOKEN`. */
  metricsTokenHash?: string;
  spans?: Spans;
  exportsRecords?: boolean;
}

/** Loads only the libraries that are used. Returns a function that stops it all. */
export async function startTelemetry(context: Context, settings: TelemetrySettings = {}) {
  const { clock, keys, log, processId, recorder, telemetry } = context;

  if (settings.metricsToken) {
    const metrics = new (await import("./metrics")).Metrics(context);
    recorder.onCommit((entries) => metrics.noteRecords(entries));
    telemetry.metrics = metrics;
    telemetry.metricsTokenHash = keys.digest("token", settings.metricsToken);
  }
  if (settings.spans) {
    const spans = new (await import("./spans")).Spans(settings.spans, processId);
    recorder.onCommit((entries) => spans.noteRecords(entries));
    telemetry.spans = spans;
  }
  const siem = settings.siem && new SiemExport(context, settings.siem);
  const stopExport = siem && repeat(clock, EXPORT_EVERY, () => siem.sendWhatIsNew());
  telemetry.exportsRecords = siem !== undefined;

  return async () => {
    await stopExport?.();
    const sending = telemetry.spans?.stop().catch((error) => log.error("Sending the last spans", error));
    if (sending) await finishesWithin(clock, LAST_SPANS_WITHIN, sending);
  };
}
