import { type Clock, systemClock } from "@/lib/core/clock";

/** Runs at the usual speed in the past, and can be put forward. Timers keep real time, so a jump times nothing out. */
export class PastClock implements Clock {
  #behind: number;
  readonly after = systemClock.after;

  constructor(start: number) {
    this.#behind = systemClock.now() - start;
  }

  now(): number {
    return systemClock.now() - this.#behind;
  }

  /** Never goes back, or into the future. */
  skip(ms: number): void {
    this.#behind = Math.max(0, this.#behind - Math.max(0, Math.round(ms)));
  }

  skipTo(time: number): void {
    this.skip(time - this.now());
  }
}
