import type { Limits } from "@/lib/core/limits";
import type { Statement } from "./checkpoint";
import { type Mark, ORIGIN } from "./mark";
import { advance, findChainEnds, isByPresentKeys, type Log, type StoredRecord } from "./stored-log";

type Retention = Statement["retention"];

export interface Reading {
  /** When it aborts, what has been read so far is signed. */
  signal?: AbortSignal;
  onRecord?(): void;
  /** Whether a chain that is signed up to one `seq`, and written up to another, stays as it is. */
  leaves?(chain: string, signed: number, last: number): Promise<boolean>;
}

/** What was read of one chain, beyond a signed head. */
interface Stretch {
  head: Mark;
  reached: Mark;
  retention?: Retention;
}

/**
 * Works out the next checkpoint's statement. When another process signs first, nothing is read twice: a long
 * reading would otherwise lose to every batch of retention, and never end.
 */
export class CatchingUp {
  readonly #log: Log;
  readonly #reading: Reading;
  readonly #stretches = new Map<string, Stretch>();

  constructor(log: Log, reading: Reading) {
    this.#log = log;
    this.#reading = reading;
  }

  /** A head never moves back and no chain is dropped, so what was removed stays missing in every later checkpoint. */
  async from(before: Statement | undefined): Promise<Statement> {
    const chains = new Map(before?.chains.map((state) => [state.id, state]));
    let retention = before?.retention;

    for (const [id, last] of await findChainEnds(this.#log.db)) {
      const { start, head } = chains.get(id) ?? { head: ORIGIN };
      if (await this.#reading.leaves?.(id, head.seq, last)) continue;
      const stretch = this.#stretchBeyond(id, head);
      const isBroken = await this.#extend(id, stretch, last);
      retention = later(retention, stretch.retention);
      if (stretch.reached.seq === head.seq && !isBroken) continue;
      chains.set(id, {
        id,
        ...(start && { start }),
        head: stretch.reached,
        ...(isBroken && { broken: true }),
      });
    }
    return { chains: [...chains.values()].sort((a, b) => (a.id < b.id ? -1 : 1)), retention };
  }

  #stretchBeyond(chain: string, head: Mark): Stretch {
    const earlier = this.#stretches.get(chain);
    const stretch = earlier?.head.digest === head.digest ? earlier : { head, reached: head };
    this.#stretches.set(chain, stretch);
    return stretch;
  }

  /** Tells whether it met a break in the chain. */
  async #extend(chain: string, stretch: Stretch, through: number): Promise<boolean> {
    const { signal, onRecord } = this.#reading;
    const range = { from: stretch.reached, through, holds: isByPresentKeys };
    const { mark, isBroken } = await advance(this.#log, chain, range, (record) => {
      if (signal?.aborted) return false;
      stretch.retention = later(stretch.retention, retentionSetBy(record));
      onRecord?.();
      return true;
    });
    stretch.reached = mark;
    return isBroken;
  }
}

function later(known: Retention, found: Retention): Retention {
  return found && (!known || found.since >= known.since) ? found : known;
}

function retentionSetBy({ kind, at, data }: StoredRecord): Retention {
  if (kind !== "limits.updated") return undefined;
  const days = (JSON.parse(data) as { after: Partial<Limits> }).after.retentionDays;
  return days === undefined ? undefined : { days, since: new Date(at).toISOString() };
}
