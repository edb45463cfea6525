import type { Delivery, SourceCall, SourceFault } from "../connector";
import type { Exchange } from "./transports/transport";

export interface RequestOptions {
  /** How long the source may stay silent. Progress starts the count again. */
  patienceMs: number;
  /** The call that it serves, if it is not Gatehouse's own request. */
  call?: SourceCall;
  headers?: Record<string, string>;
  /** Lifts the depth limit, for a list whose entries are judged one by one. */
  anyDepth?: boolean;
}

/** A request that the source has yet to answer. */
export class Pending implements Exchange {
  readonly id: number;
  readonly options: RequestOptions;
  readonly headers: Record<string, string> | undefined;
  sent = false;
  settled = false;
  release: Exchange["release"];
  deadline = Number.POSITIVE_INFINITY;
  /** While a person is being asked, the source is not the one who is late. */
  openQuestions = 0;
  private readonly onSettled: (delivery: Delivery) => void;

  constructor(id: number, options: RequestOptions, onSettled: (delivery: Delivery) => void) {
    this.id = id;
    this.options = options;
    this.headers = options.headers;
    this.onSettled = onSettled;
  }

  settle(delivery: Delivery): void {
    if (this.settled) return;
    this.settled = true;
    this.release?.("fault" in delivery ? "abandoned" : "answered");
    this.onSettled(delivery);
  }

  fail(fault: SourceFault): void {
    this.settle({ kind: this.sent ? "lost" : "not_sent", fault });
  }
}
