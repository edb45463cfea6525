import type { Context } from "@/lib/context";
import type { Attendance } from "./call";
import { HistoryReader } from "./history";

/** What this process is working on right now. Nothing here has to survive it. */
export class CallsInFlight {
  /** Callers that are waiting for a held call, by its id. */
  readonly waiters = new Map<string, Set<Attendance>>();
  /** Calls that are being previewed and held, by the key that identical ones share. Each resolves with its id. */
  readonly holding = new Map<string, Promise<string>>();
  /** Approved calls that this process is starting or running, and whether it was asked again meanwhile. */
  readonly starting = new Map<string, { askedAgain: boolean }>();
  /** Calls whose dispatch row or idempotency key this process failed to let go of. */
  readonly unrecorded = new Set<string>();
  readonly history: HistoryReader;
  readonly #countByRun = new Map<string, number>();
  #onIdle: (() => void) | undefined;

  constructor(context: Pick<Context, "gatePool" | "processId">) {
    this.history = new HistoryReader(context, this.unrecorded);
  }

  get count(): number {
    return [...this.#countByRun.values()].reduce((sum, count) => sum + count, 0);
  }

  /** Returns how many calls the run has in flight with this one. */
  enter(runId: string): number {
    const count = (this.#countByRun.get(runId) ?? 0) + 1;
    this.#countByRun.set(runId, count);
    return count;
  }

  leave(runId: string): void {
    const count = (this.#countByRun.get(runId) ?? 0) - 1;
    if (count > 0) this.#countByRun.set(runId, count);
    else this.#countByRun.delete(runId);
    if (this.#countByRun.size === 0) this.#onIdle?.();
  }

  async idle(): Promise<void> {
    if (this.#countByRun.size === 0) return;
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
  }
}
