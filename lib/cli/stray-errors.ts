import type { Log } from "@/lib/core/log";

/**
 * Next keeps the process alive through errors that nobody caught, but prints them whole, and a library's
 * message may quote a payload. Called before Next loads, this sends them through our log instead.
 */
export function logStrayErrors(log: Log): void {
  const report = (error: unknown) => log.error("Work that nobody awaited", error);
  process.setUncaughtExceptionCaptureCallback(report);
  // Next keeps its listener under this key, and adds its own only when there is none.
  Object.assign(globalThis, { [Symbol.for("next.unhandledRejectionListener")]: report });
}
