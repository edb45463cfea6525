import type { Clock } from "@/lib/core/clock";

/** Runs with real time, and can also jump ahead, firing the timers that it passes. */
export class TestClock implements Clock {
  #skew = 0;
  readonly #timers = new Set<{ dueAt: number; action: () => void; handle?: NodeJS.Timeout }>();

  now() {
    return Date.now() + this.#skew;
  }

  after(delayMs: number, action: () => void) {
    const timer = { dueAt: this.now() + delayMs, action, handle: undefined };
    this.#timers.add(timer);
    this.#schedule(timer);
    return () => {
      clearTimeout(timer.handle);
      this.#timers.delete(timer);
    };
  }

  advance(ms: number) {
    this.#skew += ms;
    for (const timer of this.#timers) this.#schedule(timer);
  }

  /** Jumps ahead and takes the timers along, so that nothing under way in the background times out. */
  skip(ms: number) {
    this.#skew += ms;
    for (const timer of this.#timers) timer.dueAt += ms;
  }

  #schedule(timer) {
    clearTimeout(timer.handle);
    timer.handle = setTimeout(
      () => {
        this.#timers.delete(timer);
        timer.action();
      },
      Math.max(0, timer.dueAt - this.now()),
    );
  }
}
