import type { Context } from "@/lib/context";
import { checkAlerts } from "./alerts/check";
import { tallyRecords } from "./tally/tally";

/** Brings every figure and alert up to date, as the background jobs would in time. */
export async function refreshDashboards(context: Context): Promise<void> {
  await tallyRecords(context);
  await checkAlerts(context);
}
