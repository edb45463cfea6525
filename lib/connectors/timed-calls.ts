import { SECOND } from "@/lib/core/clock";
import { Roster } from "@/lib/core/roster";
import type { CallerChannel, ConnectionHost, Delivery, SourceFault } from "./connector";
import { cancelled, systemCodeOf, timedOut, unavailable } from "./faults";

/** Gives a connection's calls what `Connection.call` promises: they never reject, and they end in time. */
export class TimedCalls {
  readonly #host: ConnectionHost;
  readonly #running = new Roster<(fault: SourceFault) => void>();
  #closed = false;

  constructor(host: ConnectionHost) {
    this.#host = host;
  }

  /** `signal` aborts when the call has been given up as lost, and tells the work to stop. */
  run(channel: CallerChannel, work: (signal: AbortSignal) => Promise<Delivery>): Promise<Delivery> {
    if (this.#closed || channel.signal?.aborted) {
      const fault = this.#closed
        ? unavailable("The connection was closed.")
        : cancelled("The caller cancelled.");
      return Promise.resolve({ kind: "not_sent", fault });
    }

    return new Promise((resolve) => {
      const { callSeconds } = this.#host.limits();
      const giveUp = new AbortController();
      const end = (delivery: Delivery) => {
        cancelTimer();
        channel.signal?.removeEventListener("abort", onCancel);
        this.#running.remove(number);
        resolve(delivery);
      };
      const lose = (fault: SourceFault) => {
        end({ kind: "lost", fault });
        giveUp.abort();
      };
      const onCancel = () => lose(cancelled("The caller cancelled."));
      const cancelTimer = this.#host.clock.after(callSeconds * SECOND, () =>
        lose(timedOut(`The source did not answer within the callSeconds limit of ${callSeconds} s.`)),
      );

      channel.signal?.addEventListener("abort", onCancel);
      const number = this.#running.add(lose);
      work(giveUp.signal).then(end, (error) =>
        lose(unavailable(`The call failed (${systemCodeOf(error)}).`)),
      );
    });
  }

  close(): void {
    this.#closed = true;
    for (const lose of this.#running.members) lose(unavailable("The connection was closed during the call."));
  }
}
