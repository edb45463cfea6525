import type { Context } from "@/lib/context";
import { finishesWithin, repeat, SECOND } from "@/lib/core/clock";
import { coalesce } from "@/lib/core/coalesce";
import { type Attempt, DeliveryFailure, isDeliveryFailure, type Outcome } from "./attempt";
import { channelsWithWork, claimNext, noteFailure, noteOutcome } from "./queue";

/** For retries that fall due, and for what a lost signal or a dead process left behind. */
const LOOK_EVERY = SECOND;
const LONGEST_ATTEMPT = 20 * SECOND;
/** Cutting an attempt short may repeat its message, so it gets this long to end. */
const DRAIN_FOR = 3 * SECOND;

/** Sends what is queued. Each channel has a lane of its own, so a slow one holds up no other. */
export class Courier {
  readonly #context: Context;
  readonly #send: (attempt: Attempt) => Promise<Outcome>;
  readonly #lanes = new Map<string, Promise<void>>();
  readonly #attempts = new Set<AbortController>();
  /** Channels that were found to have work while their lane was open, and perhaps about to close. */
  readonly #calledAgain = new Set<string>();
  #stopped = false;
  #failing = false;

  constructor(context: Context, send: (attempt: Attempt) => Promise<Outcome>) {
    this.#context = context;
    this.#send = send;
  }

  /** Returns a function that stops it. */
  start(): () => Promise<void> {
    const { clock, signals } = this.#context;
    const look = coalesce(() => this.#openLanes().catch((error) => this.#report(error)));
    const stopListening = signals.on("delivery", look);
    const stopLooking = repeat(clock, LOOK_EVERY, look);
    void look();

    return async () => {
      this.#stopped = true;
      stopListening();
      await Promise.all([stopLooking(), look()]);
      const lanes = Promise.all(this.#lanes.values());
      await finishesWithin(clock, DRAIN_FOR, lanes);
      for (const attempt of this.#attempts) attempt.abort();
      await lanes;
    };
  }

  async #openLanes(): Promise<void> {
    if (this.#stopped) return;
    for (const channelId of await channelsWithWork(this.#context)) {
      if (this.#lanes.has(channelId)) this.#calledAgain.add(channelId);
      else this.#lanes.set(channelId, this.#runLane(channelId));
    }
    this.#failing = false;
  }

  async #runLane(channelId: string): Promise<void> {
    try {
      while (!this.#stopped) {
        const delivery = await claimNext(this.#context, channelId);
        if (delivery) await this.#attempt(delivery);
        else if (!this.#calledAgain.delete(channelId)) break;
      }
    } catch (error) {
      this.#report(error);
    } finally {
      this.#lanes.delete(channelId);
    }
  }

  async #attempt(delivery: Attempt["delivery"]): Promise<void> {
    const context = this.#context;
    const attempt = new AbortController();
    const cancelTimer = context.clock.after(LONGEST_ATTEMPT, () => attempt.abort());
    this.#attempts.add(attempt);
    try {
      await this.#send({ context, delivery, signal: attempt.signal }).then(
        (outcome) => noteOutcome(context, delivery, outcome),
        (error) => noteFailure(context, delivery, this.#asFailure(error)),
      );
    } finally {
      cancelTimer();
      this.#attempts.delete(attempt);
    }
  }

  #asFailure(error: unknown): DeliveryFailure {
    if (isDeliveryFailure(error)) return error;
    this.#context.log.error("Composing a notification", error);
    return new DeliveryFailure("Gatehouse could not compose the message. The server's log says where.");
  }

  /** Only the first failure of a series is logged. */
  #report(error: unknown): void {
    if (!this.#failing) this.#context.log.error("Sending notifications", error);
    this.#failing = true;
  }
}
