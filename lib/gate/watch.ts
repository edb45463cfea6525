import type { CancelSignal } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import type { Attendance } from "./call";

/** A timer of 25 days or more would fire at once. */
const LONGEST_SLEEP = DAY;

export function hasLeft({ connection, channel }: Attendance): boolean {
  return Boolean(connection?.left.aborted || channel?.signal?.aborted);
}

/** Lets a caller sleep until a call moves on. News that arrives while it is awake is not lost. */
export class CallWatch {
  readonly #context: Context;
  readonly #signals: CancelSignal[];
  readonly #unwatch: () => void;
  #hasNews = false;
  #wakeSleeper: (() => void) | undefined;

  constructor(context: Context, callId: string, { connection, channel }: Attendance) {
    this.#context = context;
    this.#signals = [context.stopping, connection?.left, channel?.signal].filter(
      (signal) => signal !== undefined,
    );
    this.#unwatch = context.signals.watch("call", callId, this.#wake);
    for (const signal of this.#signals) signal.addEventListener("abort", this.#wake);
  }

  /** Ends at the deadline, on news of the call, when the caller leaves, or when the process stops. */
  async sleepUntil(deadline: number): Promise<void> {
    if (!this.#hasNews) {
      const { clock } = this.#context;
      const cancel = clock.after(Math.min(deadline - clock.now(), LONGEST_SLEEP), this.#wake);
      await new Promise<void>((resolve) => {
        this.#wakeSleeper = resolve;
      });
      cancel();
    }
    this.#hasNews = false;
  }

  close(): void {
    this.#unwatch();
    for (const signal of this.#signals) signal.removeEventListener("abort", this.#wake);
  }

  readonly #wake = () => {
    this.#hasNews = true;
    this.#wakeSleeper?.();
  };
}
