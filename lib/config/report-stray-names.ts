import { HealthReporter } from "@/lib/catalog/health";
import type { Context } from "@/lib/context";
import type { LoadedConfig } from "./load";
import { describeFault } from "./mistakes";
import { strayNames } from "./stray-names";

/**
 * What a source offers is known only once it has been listed, which may be long after the start. From then
 * on, each name in the file that matches nothing is reported once: in the log, and among the source's errors.
 */
export function reportStrayNames(context: Context, config: LoadedConfig): Promise<void> {
  const reported = new Set<string>();

  async function report(): Promise<void> {
    const faults: { sourceId: string; message: string }[] = [];
    for (const { sourceId, ...stray } of strayNames(config, context.snapshots.latest.tools)) {
      const message = describeFault(config, stray);
      if (reported.has(message)) continue;
      reported.add(message);
      context.log.info(`Warning: ${message}`);
      faults.push({ sourceId, message });
    }
    for (const { sourceId, message } of faults) {
      await new HealthReporter(context, sourceId).note({ code: "SOURCE_MISBEHAVED", message });
    }
  }

  context.snapshots.onChange(report);
  return report();
}
