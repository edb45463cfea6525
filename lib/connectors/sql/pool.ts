import { type Clock, finishesWithin, SECOND } from "@/lib/core/clock";
import { faultOf, type SourceFault } from "../connector";
import { timedOut, toError, unavailable } from "../faults";
import type { Session } from "./dialect";

const CONNECT_SECONDS = 10;
const RESET_WITHIN = 5 * SECOND;
/** Shorter than a firewall's patience, after which a connection would be dead without a sign. */
const IDLE_FOR = 90 * SECOND;

export interface Lease {
  session: Session;
  /** It was open before this call asked, so it may have died unnoticed. */
  reused: boolean;
}

interface Waiter {
  resolve(lease: Lease): void;
  reject(error: unknown): void;
}

interface PoolOptions {
  size: number;
  clock: Clock;
  open(signal: AbortSignal): Promise<Session>;
  /** No session is left and none can be opened. */
  onUnreachable(fault: SourceFault): void;
}

/** Lends clean sessions in the order in which they were asked for. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #sessions = new Set<Session>();
  readonly #idle: { session: Session; cancelExpiry(): void }[] = [];
  readonly #waiters = new Set<Waiter>();
  readonly #opening = new Set<AbortController>();
  readonly #background = new Set<Promise<void>>();
  #resetting = 0;
  /** When the server has refused a connection beyond those in use, calls share them for a while. */
  #growAfter = 0;
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  get size(): number {
    return this.#options.size;
  }

  /** Every session is lent out, and no more may be opened. */
  get isBusy(): boolean {
    return this.#sessions.size === this.#options.size && this.#idle.length + this.#resetting === 0;
  }

  acquire(signal: AbortSignal): Promise<Lease> {
    if (this.#closed || signal.aborted) return Promise.reject(closed());
    const idle = this.#idle.pop();
    if (idle) {
      idle.cancelExpiry();
      return Promise.resolve({ session: idle.session, reused: true });
    }
    return new Promise((resolve, reject) => {
      const waiter = { resolve, reject };
      signal.addEventListener("abort", () => this.#waiters.delete(waiter) && reject(closed()));
      this.#waiters.add(waiter);
      this.#grow();
    });
  }

  /** Returns at once: the session is cleaned while its answer travels. */
  release(session: Session): void {
    if (!this.#sessions.has(session)) return;
    this.#resetting++;
    void finishesWithin(this.#options.clock, RESET_WITHIN, session.reset())
      .catch(() => false)
      .then((isClean) => {
        this.#resetting--;
        if (isClean && this.#sessions.has(session)) this.#offer({ session, reused: true });
        else this.discard(session);
        this.#grow();
      });
  }

  discard(session: Session): void {
    if (!this.#sessions.delete(session)) return;
    const position = this.#idle.findIndex((idle) => idle.session === session);
    if (position >= 0) this.#idle.splice(position, 1)[0]?.cancelExpiry();
    this.#track(session.destroy());
    this.#grow();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#rejectWaiters(closed());
    for (const opening of this.#opening) opening.abort();
    for (const session of this.#sessions) this.discard(session);
    await Promise.all(this.#background);
  }

  #offer(lease: Lease): void {
    const [waiter] = this.#waiters;
    if (waiter) {
      this.#waiters.delete(waiter);
      waiter.resolve(lease);
    } else {
      const { session } = lease;
      this.#idle.push({
        session,
        cancelExpiry: this.#options.clock.after(IDLE_FOR, () => this.discard(session)),
      });
    }
  }

  #grow(): void {
    const { size, clock } = this.#options;
    if (this.#sessions.size > 0 && clock.now() < this.#growAfter) return;
    while (
      this.#waiters.size > this.#opening.size + this.#resetting &&
      this.#sessions.size + this.#opening.size < size
    ) {
      this.#track(this.#open());
    }
  }

  async #open(): Promise<void> {
    const { clock, open } = this.#options;
    const opening = new AbortController();
    const cancelTimer = clock.after(CONNECT_SECONDS * SECOND, () => opening.abort());
    this.#opening.add(opening);
    try {
      const session = await open(opening.signal).finally(cancelTimer);
      this.#opening.delete(opening);
      if (this.#closed) return await session.destroy();
      this.#sessions.add(session);
      void session.ended.then(() => this.discard(session));
      this.#offer({ session, reused: false });
    } catch (error) {
      this.#opening.delete(opening);
      const hang = timedOut(`The database did not accept a connection within ${CONNECT_SECONDS} s.`);
      this.#failedToOpen(opening.signal.aborted ? hang : faultOf(error));
    }
  }

  #failedToOpen(fault: SourceFault): void {
    this.#growAfter = this.#options.clock.now() + SECOND;
    if (this.#closed || this.#sessions.size + this.#opening.size > 0) return;
    this.#options.onUnreachable(fault);
    this.#rejectWaiters(toError(fault));
  }

  #rejectWaiters(error: Error): void {
    for (const waiter of this.#waiters) waiter.reject(error);
    this.#waiters.clear();
  }

  #track(work: Promise<void>): void {
    this.#background.add(work);
    void work.then(() => this.#background.delete(work));
  }
}

const closed = () => toError(unavailable("The connection was closed."));
