import type { Log } from "@/lib/core/log";

const DAYS_TO_A_LINE = 10;

/** A terminal gets one line that is rewritten, and a log a line now and then. */
export function showDays(days: number, log: Log): (done: number) => void {
  return (done) => {
    const line = `Making the demo's history, only this once: ${done} of ${days} days`;
    if (process.stdout.isTTY) process.stdout.write(`\r${line}${done === days ? "\n" : ""}`);
    else if (done % DAYS_TO_A_LINE === 0 || done === days) log.info(line);
  };
}
