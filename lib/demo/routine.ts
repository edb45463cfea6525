import { setMaxListeners } from "node:events";
import type { Context } from "@/lib/context";
import { MINUTE, SECOND } from "@/lib/core/clock";
import { Agent, Interruption } from "./agent";
import { type Errand, errands } from "./errands";
import { readSaved, save } from "./saved";

const REST_BETWEEN_ROUNDS = 2 * MINUTE;

interface RoutineOptions {
  gateUrl: string;
  token: string;
  /** Keeps each errand's round across restarts. */
  file: string;
}

/** Keeps the agent at its errands. Each waits for its own decision, so the inbox never holds more than one of each. */
export function startRoutine(
  context: Context,
  { gateUrl, token, file }: RoutineOptions,
): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const agent = new Agent(gateUrl, token, signal);
  const rounds = readSaved<Record<string, number>>(file, {});

  function rest(delayMs: number): Promise<void> {
    return new Promise((resolve) => {
      const cancel = context.clock.after(delayMs, wake);
      signal.addEventListener("abort", wake);
      if (signal.aborted) wake();

      function wake() {
        cancel();
        signal.removeEventListener("abort", wake);
        resolve();
      }
    });
  }

  async function keepAt(name: string, errand: Errand): Promise<void> {
    let interruptions = 0;
    while (!signal.aborted) {
      const round = rounds[name] ?? 0;
      try {
        await errand(agent, round);
        interruptions = 0;
        rounds[name] = round + 1;
        save(file, rounds);
        await rest(REST_BETWEEN_ROUNDS);
      } catch (error) {
        if (!(error instanceof Interruption)) context.log.error(`The demo's errand ${name}`, error);
        // A busy gate is soon asked again, and one that keeps refusing ever less often.
        await rest(Math.min(SECOND * 2 ** interruptions++, REST_BETWEEN_ROUNDS));
      }
    }
  }

  const working = Promise.all(Object.entries(errands).map(([name, errand]) => keepAt(name, errand)));
  return async () => {
    stopping.abort();
    await working;
  };
}
