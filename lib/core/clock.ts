export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Calls `action` once, after the delay. Returns a function that cancels it. */
  after(delayMs: number, action: () => void): () => void;
}

export const systemClock: Clock = {
  now: Date.now,
  after(delayMs, action) {
    const timer = setTimeout(action, delayMs);
    return () => clearTimeout(timer);
  },
};

export function pause(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

/** Runs `job` again and again, pausing between runs so that two never overlap. `job` must not reject. */
export function repeat(clock: Clock, pauseMs: number, job: () => Promise<void>): () => Promise<void> {
  let stopped = false;
  let running: Promise<void> | undefined;
  let cancel = clock.after(pauseMs, run);

  function run() {
    running = job().then(() => {
      if (!stopped) cancel = clock.after(pauseMs, run);
    });
  }

  return async () => {
    stopped = true;
    cancel();
    await running;
  };
}

/** Waits for `work`, but no longer than the delay. Tells whether it finished. */
export function finishesWithin(clock: Clock, delayMs: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(delayMs, () => resolve(false));
    work.then(() => resolve(true), reject).finally(cancel);
  });
}
