import { systemCodeOf } from "@/lib/connectors/faults";
import type { Context } from "@/lib/context";
import type { Channel, Delivery } from "@/lib/db/generated/client";

/** One try at sending one delivery. */
export interface Attempt {
  context: Context;
  delivery: Delivery & { channel: Channel };
  /** Aborts when the attempt has taken too long, or the process stops. */
  signal: AbortSignal;
}

export type Outcome =
  | { status: "sent"; receipts?: string[] }
  | { status: "skipped"; problem: string }
  /** The event is not this channel's business, and leaves no trace in its list. */
  | { status: "unwanted" };

interface Advice {
  /** Trying again will not help until someone has changed something. */
  final?: boolean;
  /** The receiver asked to be left alone for this long. */
  quietMs?: number;
  /** What did arrive. */
  receipts?: string[];
}

/** Its message is stored and shown, so it is in Gatehouse's own words and never quotes the receiver. */
export class DeliveryFailure extends Error {
  override readonly name = "DeliveryFailure";
  readonly advice: Advice;

  constructor(message: string, advice: Advice = {}) {
    super(message);
    this.advice = advice;
  }
}

export function isDeliveryFailure(error: unknown): error is DeliveryFailure {
  return error instanceof Error && error.name === "DeliveryFailure";
}

export function connectionFailure(receiver: string, error: unknown, signal: AbortSignal): DeliveryFailure {
  return new DeliveryFailure(
    signal.aborted
      ? `${receiver} did not answer in time.`
      : `${receiver} could not be reached (${systemCodeOf(error)}).`,
  );
}
