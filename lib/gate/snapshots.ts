import type { Context } from "@/lib/context";
import { finishesWithin, SECOND } from "@/lib/core/clock";
import { coalesce } from "@/lib/core/coalesce";
import { GatehouseError } from "@/lib/core/errors";
import { loadSnapshot, type Snapshot } from "./snapshot";

const TRUSTED_FOR = SECOND;
const WAIT_FOR_CONFIRMATION = 2 * SECOND;

type Dependencies = Pick<Context, "clock" | "db" | "gatePool" | "keys" | "log">;

/** Holds this process's snapshot, and refuses to hand it out once the database has not confirmed it for a second. */
export class Snapshots {
  readonly #context: Dependencies;
  readonly #listeners = new Set<(snapshot: Snapshot) => void>();
  #latest: Snapshot;
  #confirmedAt = Number.NEGATIVE_INFINITY;
  #failing = false;

  /** Asks the database for its version, and reloads if that has moved. Tells whether it could. Never rejects. */
  readonly refresh = coalesce(() => this.#confirm());

  constructor(context: Dependencies, first: Snapshot) {
    this.#context = context;
    this.#latest = first;
  }

  /** For display. It may be out of date, so nothing is allowed on its word. */
  get latest(): Snapshot {
    return this.#latest;
  }

  /** For decisions. */
  confirmed(): Snapshot | Promise<Snapshot> {
    return this.#isTrusted() ? this.#latest : this.#confirmOrRefuse();
  }

  /** Returns a function that stops listening. */
  onChange(listener: (snapshot: Snapshot) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #isTrusted(): boolean {
    return Math.abs(this.#context.clock.now() - this.#confirmedAt) <= TRUSTED_FOR;
  }

  /** The process may only have been busy, so the database gets one more chance to answer. */
  async #confirmOrRefuse(): Promise<Snapshot> {
    const confirmation = this.refresh();
    const answered = await finishesWithin(this.#context.clock, WAIT_FOR_CONFIRMATION, confirmation);
    if (answered && (await confirmation)) return this.#latest;
    throw new GatehouseError("GATE_UNAVAILABLE", "The gate cannot reach its database, so nothing was run.");
  }

  async #confirm(): Promise<boolean> {
    const { clock, gatePool, log } = this.#context;
    const askedAt = clock.now();
    try {
      const { rows } = await gatePool.query({ name: "version", text: "SELECT version FROM installation" });
      if (rows[0].version !== this.#latest.version) {
        this.#latest = await loadSnapshot(this.#context, this.#latest);
        for (const listener of this.#listeners) listener(this.#latest);
      }
      this.#confirmedAt = askedAt;
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) log.error("Confirming the gate's settings", error);
      this.#failing = true;
    }
    return !this.#failing;
  }
}
