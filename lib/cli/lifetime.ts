import { SECOND } from "@/lib/core/clock";
import { setupFailed } from "@/lib/core/errors";
import { consoleLog } from "@/lib/core/log";

const STOP_DEADLINE = 30 * SECOND;

/** What a command has started, and when that must end. */
export class Lifetime {
  readonly #stops: (() => unknown)[] = [];
  #end: (failure?: Error) => void = () => {};

  /** Resolves when the command should stop: with a failure, or with nothing if it was asked to. */
  readonly ended = new Promise<Error | undefined>((resolve) => {
    this.#end = resolve;
  });

  /** For work that an end cuts short. */
  get interruption(): AbortSignal {
    const interruption = new AbortController();
    void this.ended.then((failure) => interruption.abort(failure ?? setupFailed("Interrupted.")));
    return interruption.signal;
  }

  /** Only the first reason counts. One Ctrl-C can arrive twice, from the terminal and from npm. */
  end(failure?: Error): void {
    this.#end(failure);
    setTimeout(giveUp, STOP_DEADLINE).unref();
  }

  defer(stop: () => unknown): void {
    this.#stops.push(stop);
  }

  /** Stops everything, newest first. A failure does not keep the rest from stopping. */
  async unwind(): Promise<void> {
    this.end();
    for (const stop of this.#stops.splice(0).reverse()) {
      try {
        await stop();
      } catch (error) {
        consoleLog.error("Stopping", error);
      }
    }
  }
}

function giveUp(): never {
  console.error(
    `gatehouse: Not everything had stopped after ${STOP_DEADLINE / SECOND} seconds. Exiting anyway.`,
  );
  process.exit(1);
}
