import type { Clock } from "@/lib/core/clock";
import { Roster } from "@/lib/core/roster";
import type { SourceFault } from "../connector";
import type { Pending } from "./pending";

/** The requests that await an answer on one connection. One timer serves all their deadlines. */
export class InFlight {
  private readonly clock: Clock;
  private readonly onLate: (pending: Pending) => void;
  private readonly requests = new Roster<Pending>();
  /** Runs with a call that was given up, and until when the source is taken to be still working on it. */
  private readonly lingeringRuns = new Map<string, number>();
  /** The first two runs that ever called, which is enough to tell whether there was more than one. */
  private readonly firstRuns = new Set<string>();
  private alarm: { at: number; cancel(): void } | undefined;

  constructor(clock: Clock, onLate: (pending: Pending) => void) {
    this.clock = clock;
    this.onLate = onLate;
  }

  /** The id of the request that is added next. */
  get nextId(): number {
    return this.requests.nextNumber;
  }

  get(id: unknown): Pending | undefined {
    return typeof id === "number" ? this.requests.get(id) : undefined;
  }

  add(pending: Pending): void {
    this.requests.add(pending);
    if (pending.options.call && this.firstRuns.size < 2) this.firstRuns.add(pending.options.call.runId);
    this.extend(pending);
  }

  remove(pending: Pending): void {
    this.requests.remove(pending.id);
  }

  /** Starts the request's count again. */
  extend(pending: Pending): void {
    pending.deadline = this.clock.now() + pending.options.patienceMs;
    this.wakeBy(pending.deadline);
  }

  /** Notes that the source may still be working on a call that nobody waits for. */
  linger({ options }: Pending): void {
    if (!options.call) return;
    this.forgetOldRuns();
    this.lingeringRuns.delete(options.call.runId);
    this.lingeringRuns.set(options.call.runId, this.clock.now() + options.patienceMs);
  }

  /** The calls that a message tied to no request may come from. None, if they are not all of one run. */
  callsOfSoleRun(): Pending[] {
    this.forgetOldRuns();
    const calls = this.requests.members.filter(({ options, sent }) => options.call && sent);
    const runs = new Set([...calls.map(({ options }) => options.call?.runId), ...this.lingeringRuns.keys()]);
    return runs.size === 1 ? calls : [];
  }

  get hasServedSeveralRuns(): boolean {
    return this.firstRuns.size > 1;
  }

  failAll(fault: SourceFault): void {
    for (const pending of this.requests.members) pending.fail(fault);
    this.alarm?.cancel();
    this.alarm = undefined;
  }

  private forgetOldRuns(): void {
    for (const [runId, until] of this.lingeringRuns) {
      if (until > this.clock.now()) break;
      this.lingeringRuns.delete(runId);
    }
  }

  private wakeBy(at: number): void {
    if (at >= (this.alarm?.at ?? Number.POSITIVE_INFINITY)) return;
    this.alarm?.cancel();
    this.alarm = { at, cancel: this.clock.after(at - this.clock.now(), () => this.failLateRequests()) };
  }

  private failLateRequests(): void {
    this.alarm = undefined;
    const now = this.clock.now();
    for (const pending of this.requests.members) {
      if (pending.openQuestions > 0) continue;
      if (pending.deadline <= now) this.onLate(pending);
      else this.wakeBy(pending.deadline);
    }
  }
}
