import { MINUTE } from "@/lib/core/clock";
import type { StoredRead } from "@/lib/records/entry";
import { type Seed, seedOf } from "./fingerprints/fingerprint";
import { type FlowDependencies, Follower } from "./follower";
import {
  costOf,
  REMEMBERED_FOR,
  type Read,
  type Remembrance,
  type RunMemory,
  WINDOW_SLACK,
} from "./run-memory";
import { toStoredRead } from "./stored-reads";

const IDLE_AFTER = 15 * MINUTE;
/** About 200 MB. Beyond it, the runs that were used longest ago are loaded again when they are needed. */
const MOST_FINGERPRINTS_AT_HAND = 8_000_000;
const HOURS_REMEMBERED = 24;

/** This process's side of flow control. PostgreSQL holds the truth; nothing here has to survive. */
export class FlowState {
  readonly seed: Seed;
  readonly #context: FlowDependencies;
  /** The longest unused first. */
  readonly #followers = new Map<string, Follower>();
  /** What this process has stored for each run, hour by hour. */
  readonly #stored = new Map<string, { until: number; cost: number }[]>();
  /** When a read with nothing else to remember was last made durable, by run, tool and whether it overflowed. */
  readonly #lastBareRead = new Map<string, number>();

  constructor(context: FlowDependencies) {
    this.#context = context;
    this.seed = seedOf(context.keys);
  }

  /** Always asks PostgreSQL what is new. */
  recall(runId: string): Promise<RunMemory> {
    const follower = this.#followers.get(runId) ?? new Follower(this.#context, this.seed, runId);
    follower.usedAt = this.#context.clock.now();
    this.#followers.delete(runId);
    this.#followers.set(runId, follower);
    return follower.catchUp();
  }

  /** What to store with a result's record. Undefined if a row that is already durable says as much. */
  toStore(runId: string, read: Read, found: Remembrance, cap: number): StoredRead | undefined {
    const cost = costOf(found);
    const fits = cost === 0 || this.#spend(runId, read.at, cost, cap);
    const remembrance = fits ? found : { opensWindow: found.opensWindow, overflowed: true };
    if (!fits || cost === 0) {
      if (!remembrance.opensWindow && !remembrance.overflowed) return undefined;
      const last = this.#lastBareRead.get(bareKey(runId, read.tool, remembrance)) ?? -Infinity;
      if (read.at >= last && read.at - last < WINDOW_SLACK) return undefined;
    }
    return toStoredRead(this.#context.keys, read, remembrance);
  }

  noteDurable(runId: string, tool: string, stored: StoredRead): void {
    if (!stored.sealed) this.#lastBareRead.set(bareKey(runId, tool, stored), stored.at);
  }

  /** Lets go of what is idle, mostly expired or too much. */
  tidy(): void {
    const now = this.#context.clock.now();
    this.#lastBareRead.clear();
    for (const [runId, hours] of this.#stored) {
      if (hours.every(({ until }) => until + REMEMBERED_FOR <= now)) this.#stored.delete(runId);
    }

    let atHand = 0;
    for (const [runId, { memory, usedAt }] of [...this.#followers].reverse()) {
      const isStale = now - usedAt > IDLE_AFTER || memory.liveSize(now) * 2 < memory.size;
      if (isStale || atHand > MOST_FINGERPRINTS_AT_HAND) this.#followers.delete(runId);
      else atHand += memory.size;
    }
  }

  #spend(runId: string, now: number, cost: number, cap: number): boolean {
    const hours = this.#stored.get(runId)?.filter(({ until }) => until + REMEMBERED_FOR > now) ?? [];
    if (hours.reduce((sum, hour) => sum + hour.cost, cost) > cap) return false;

    const current = hours.at(-1);
    if (current && current.until > now) current.cost += cost;
    else hours.push({ until: now + REMEMBERED_FOR / HOURS_REMEMBERED, cost });
    this.#stored.set(runId, hours);
    return true;
  }
}

function bareKey(runId: string, tool: string, kept: Pick<Remembrance, "opensWindow" | "overflowed">): string {
  return `${runId} ${tool} ${kept.opensWindow} ${kept.overflowed}`;
}
