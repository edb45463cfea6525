import type { SourceFault } from "@/lib/connectors/connector";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { signal } from "@/lib/db/signals";

const FAULTS_KEPT = 20;
const REPEAT_AFTER = 30 * SECOND;

/** Keeps one source's health and recent errors in the database, for the console. Its methods never reject. */
export class HealthReporter {
  readonly #context: Context;
  readonly #sourceId: string;
  #lastFault = { message: "", at: 0 };

  constructor(context: Context, sourceId: string) {
    this.#context = context;
    this.#sourceId = sourceId;
  }

  async set(health: "up" | "down"): Promise<void> {
    const { db, clock } = this.#context;
    const id = this.#sourceId;
    await this.#attempt(async () => {
      const [source] = await db.source.updateManyAndReturn({
        where: { id },
        data: { checkedAt: new Date(clock.now()) },
        select: { health: true },
      });
      if (source?.health === health) return;
      await db.source.updateMany({ where: { id }, data: { health } });
      await signal(db, "source", id);
    });
  }

  async note({ code, message }: SourceFault): Promise<void> {
    const { db, clock } = this.#context;
    const sourceId = this.#sourceId;
    const now = clock.now();
    if (message === this.#lastFault.message && now - this.#lastFault.at < REPEAT_AFTER) return;
    this.#lastFault = { message, at: now };

    await this.#attempt(async () => {
      await db.sourceFault.create({ data: { sourceId, code, message, at: new Date(now) } });
      const stale = await db.sourceFault.findFirst({
        where: { sourceId },
        orderBy: { id: "desc" },
        skip: FAULTS_KEPT,
      });
      if (stale) await db.sourceFault.deleteMany({ where: { sourceId, id: { lte: stale.id } } });
      await signal(db, "source", sourceId);
    });
  }

  #attempt(write: () => Promise<void>): Promise<void> {
    return write().catch((error) => this.#context.log.error(`Saving the health of ${this.#sourceId}`, error));
  }
}
