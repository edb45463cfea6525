import type { Context } from "@/lib/context";
import { REMEMBERED_FOR, type Read } from "@/lib/flow/run-memory";
import type { StoredRead } from "@/lib/records/entry";
import type { GuardedText } from "./guard-text";

/** So that a conversation that goes on never loses its pseudonyms. */
const STORED_AGAIN_AFTER = REMEMBERED_FOR / 2;

type Surroundings = Pick<Context, "limits" | "guardCache"> & {
  clock: Pick<Context["clock"], "now">;
  flow: Pick<Context["flow"], "toStore">;
};

/** Adds one request's pseudonyms to its run's memory, except those that this process has already made durable. */
export class PseudonymStore {
  readonly #context: Surroundings;
  readonly #runId: string;
  #storing: string[] = [];

  constructor(context: Surroundings, runId: string) {
    this.#context = context;
    this.#runId = runId;
  }

  toRemember(
    texts: GuardedText[],
    call: Pick<Read, "traceId" | "tool" | "sourceId">,
  ): StoredRead | undefined {
    const { clock, flow, limits, guardCache } = this.#context;
    const at = clock.now();
    const isStored = (storedAt = -Infinity) => at - storedAt < STORED_AGAIN_AFTER;
    const pseudonyms: Record<string, string> = {};
    for (const text of texts) {
      if (isStored(text.storedAt)) continue;
      text.storedAt = at;
      for (const { pseudonym, raw } of text.values) {
        const storedAt = guardCache.get<number>(this.#keyOf(pseudonym)) ?? -Infinity;
        if (!isStored(storedAt)) pseudonyms[pseudonym] ??= raw;
        text.storedAt = Math.min(text.storedAt, storedAt);
      }
    }
    const names = Object.keys(pseudonyms);
    if (names.length === 0) return undefined;

    const read = { ...call, at, confidential: false };
    const found = { opensWindow: false, overflowed: false, pseudonyms };
    const stored = flow.toStore(this.#runId, read, found, limits.fingerprintsPerRun);
    // Past the run's cap they cannot be restored. Nothing confidential is forgotten, so no call need be held.
    if (!stored?.sealed) return undefined;
    this.#storing = names;
    return stored;
  }

  noteStored(): void {
    const { clock, guardCache } = this.#context;
    for (const pseudonym of this.#storing) guardCache.set(this.#keyOf(pseudonym), clock.now());
  }

  #keyOf(pseudonym: string): string {
    return `${this.#runId} ${pseudonym}`;
  }
}
