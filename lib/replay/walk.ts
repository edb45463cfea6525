import { setImmediate as nextTurn } from "node:timers/promises";
import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { type RecordedCall, readHistory, type Selection } from "./history";
import type { Replayer } from "./replayer";

/** How long the gate's own calls wait for a replay, at most and roughly. */
const TURN_MS = 4;

export interface Progress {
  calls: number;
  /** From 0 to 1. */
  share: number;
}

/** Whoever waits for long work. */
export interface Watcher {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** Visits the selected calls in order, giving way to other work all along. Throws if it is stopped. */
export async function walkHistory(
  context: Context,
  selection: Selection,
  replayers: Replayer[],
  { signal, onProgress }: Watcher,
  visit: (call: RecordedCall) => Promise<void>,
): Promise<void> {
  let visited = 0;
  for await (const { calls, progress } of readHistory(context, selection)) {
    let turnEnds = 0;
    for (const call of calls) {
      if (performance.now() > turnEnds) {
        await nextTurn();
        turnEnds = performance.now() + TURN_MS;
      }
      await visit(call);
    }
    if (signal?.aborted || context.stopping.aborted)
      throw new GatehouseError("GATE_UNAVAILABLE", "The replay was stopped.");

    const [first] = calls;
    if (first) for (const replayer of replayers) replayer.forgetBefore(first.at);
    visited += calls.length;
    onProgress?.({ calls: visited, share: progress });
  }
}
