import { setImmediate as yieldToCalls } from "node:timers/promises";

/** Work that can be paused wherever it yields. */
export type Steps<Result = void> = Generator<void, Result, void>;

/** In characters. About a millisecond of work. */
export const STEP = 32 * 1024;
export const EDITS_IN_A_STEP = 4096;

const STEPS_BEFORE_PAUSING = 8;
const TURN_MS = 3;

/** Counts work, to say when a step is over. */
export class Pace {
  #spent = 0;

  isDueAfter(characters: number): boolean {
    this.#spent += characters;
    if (this.#spent < STEP) return false;
    this.#spent = 0;
    return true;
  }
}

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Short work is done at once. Long work goes on in turns, between which other calls are served. */
export function finishInTurns<Result>(steps: Steps<Result>): Result | Promise<Result> {
  for (let taken = 0; taken < STEPS_BEFORE_PAUSING; taken++) {
    const step = steps.next();
    if (step.done) return step.value;
  }
  return takeTurns(steps);
}

async function takeTurns<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    await yieldToCalls();
    const endOfTurn = performance.now() + TURN_MS;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < endOfTurn);
  }
}
