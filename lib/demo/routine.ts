import { setMaxListeners } from "node:events";
import type { Context } from "@/lib/context";
import { MINUTE, SECOND } from "@/lib/core/clock";
import { Agent, Interruption, type RunToken } from "./agent";
import { type Errand, errands } from "./errands";
import { readSaved, save } from "./saved";

const REST_BETWEEN_ROUNDS = 2 * MINUTE;

interface Progress {
  round: number;
  /** A held call belongs to its run, so a round that is repeated needs the same one. */
  run?: RunToken;
}

interface RoutineOptions {
  gateUrl: string;
  token: string;
  /** Keeps each errand's progress across restarts. */
  file: string;
}

/** The inbox shows it after the word "for". */
const subjectOf = (errand: string) => `the errand “${errand.replace(/[A-Z]/g, " $&").toLowerCase()}”`;

/** Keeps the agent at its errands. Each waits for its own decision, so the inbox never holds more than one of each. */
export function startRoutine(
  context: Context,
  { gateUrl, token, file }: RoutineOptions,
): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const agent = new Agent(gateUrl, token, signal);
  const progress = readSaved<Record<string, Progress>>(file, {});

  function note(name: string, reached: Progress): void {
    progress[name] = reached;
    save(file, progress);
  }

  async function doRound(name: string, errand: Errand): Promise<void> {
    const { round = 0, run: saved } = progress[name] ?? {};
    const run =
      saved && Date.parse(saved.expiresAt) > context.clock.now()
        ? saved
        : await agent.startRun(subjectOf(name));
    note(name, { round, run });
    await errand(new Agent(gateUrl, run.token, signal), round);
    note(name, { round: round + 1 });
  }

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
      try {
        await doRound(name, errand);
        interruptions = 0;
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
