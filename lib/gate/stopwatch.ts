import type { StepName, Steps } from "@/lib/records/entry";

/** Times a call's steps. Each step lasts from the end of the one before it. */
export class Stopwatch {
  #steps: Steps;
  #lastLap = performance.now();

  constructor(earlierSteps: Steps = {}) {
    this.#steps = earlierSteps;
  }

  lap(step: StepName, outcome: string): void {
    const now = performance.now();
    this.#steps[step] = { outcome, micros: Math.round((now - this.#lastLap) * 1000) };
    this.#lastLap = now;
  }

  /** The steps since it was last asked, for the next record. */
  take(): Steps {
    const steps = this.#steps;
    this.#steps = {};
    return steps;
  }
}
