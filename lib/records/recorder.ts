import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { hasTimedOut, TRANSACTION_TIMEOUT, type Transaction } from "@/lib/db/client";
import { Chain } from "./chain";
import { type CallDetails, type Entry, PAYLOAD } from "./entry";
import { type Commit, insertStatement, type Statement } from "./insert";
import { type Payloads, sealPayloads } from "./payloads";

type Dependencies = Pick<Context, "clock" | "db" | "gatePool" | "keys" | "processId">;

/** A database transaction whose records commit with it, or not at all. */
export interface RecordedTransaction {
  db: Transaction;
  record(entry: Entry): void;
}

/**
 * Writes this process's chain. Writers take turns, so the chain has no gaps. After a failed write nobody
 * knows whether it landed, so the chain ends there and a new one begins.
 */
export class Recorder {
  readonly #context: Dependencies;
  readonly #listeners: ((entries: Entry[]) => void)[] = [];
  #chain: Chain;
  #lastTurn: Promise<void> = Promise.resolve();
  #openBatch: { entries: Entry[]; committed: Promise<void> } | undefined;

  constructor(context: Dependencies) {
    this.#context = context;
    this.#chain = new Chain(context.keys, context.clock.now());
  }

  get chainId(): string {
    return this.#chain.id;
  }

  /** `listener` hears of records once they are durable, and must not throw. */
  onCommit(listener: (entries: Entry[]) => void): void {
    this.#listeners.push(listener);
  }

  /** Resolves once the record is durable. Records that arrive during one commit share the next. */
  append(entry: Entry): Promise<void> {
    if (!this.#openBatch) {
      const entries: Entry[] = [];
      this.#openBatch = { entries, committed: this.#commitBatch(entries) };
    }
    this.#openBatch.entries.push(entry);
    return this.#openBatch.committed;
  }

  async transaction<Result>(
    work: (transaction: RecordedTransaction) => Promise<Result>,
    timeout = TRANSACTION_TIMEOUT,
  ): Promise<Result> {
    const entries: Entry[] = [];
    let endTurn: (() => void) | undefined;
    try {
      const committed = await this.#context.db.$transaction(
        async (db) => {
          const result = await work({ db, record: (entry) => entries.push(entry) });
          if (entries.length > 0) {
            // Taken last, so that calls wait only for the insert and the commit.
            endTurn = await this.#takeTurn();
            const { text, values } = this.#link(entries);
            await db.$executeRawUnsafe(text, ...values);
          }
          return result;
        },
        { timeout },
      );
      for (const listener of this.#listeners) listener(entries);
      return committed;
    } catch (error) {
      if (endTurn) this.#beginChain();
      if (!hasTimedOut(error)) throw error;
      throw new GatehouseError(
        "GATE_UNAVAILABLE",
        `This took over ${timeout / SECOND} s, so none of it was stored. Try again, or change less at once.`,
      );
    } finally {
      endTurn?.();
    }
  }

  async #commitBatch(entries: Entry[]): Promise<void> {
    const endTurn = await this.#takeTurn();
    // Lets the rest of this turn of the event loop join the batch.
    await new Promise(setImmediate);
    this.#openBatch = undefined;
    try {
      await this.#context.gatePool.query(this.#link(entries));
      for (const listener of this.#listeners) listener(entries);
    } catch (error) {
      this.#beginChain();
      throw error;
    } finally {
      endTurn();
    }
  }

  #takeTurn(): Promise<() => void> {
    const previous = this.#lastTurn;
    return new Promise((begin) => {
      this.#lastTurn = new Promise((end) => previous.then(() => begin(end)));
    });
  }

  #link(entries: Entry[]): Statement {
    const now = this.#context.clock.now();
    const rows = entries.map((entry) => this.#chain.link(entry, now));
    const { processId } = this.#context;
    return insertStatement({ entries, rows, processId, payloads: this.#sealPayloads(entries, now) });
  }

  /** The entries are the chain's latest. One sealing serves them all, since it costs more than a small call's other work. */
  #sealPayloads(entries: Entry[], at: number): Commit["payloads"] {
    const { id: chain, length: lastSeq } = this.#chain;
    let payloads: Payloads | undefined;
    for (const [position, { data }] of entries.entries()) {
      const payload = (data as CallDetails)[PAYLOAD];
      if (!payload) continue;
      payloads ??= {};
      payloads[lastSeq - entries.length + position + 1] = payload;
    }
    return (
      payloads && {
        chain,
        lastSeq,
        at,
        sealed: sealPayloads(this.#context.keys, { chain, seq: lastSeq }, payloads),
      }
    );
  }

  #beginChain(): void {
    this.#chain = new Chain(this.#context.keys, this.#context.clock.now());
  }
}
