import { EventEmitter } from "node:events";
import pg from "pg";
import { type Clock, SECOND } from "@/lib/core/clock";
import type { Log } from "@/lib/core/log";
import { connectionSettings, type Transaction } from "./client";

const CHANNEL = "gatehouse";

/**
 * - `snapshot`: something that the gate decides from has changed.
 * - `source`: a source's health has changed; carries its id.
 * - `call`: a held call has moved on; carries its id. A trigger sends it for a new status and for a delivery.
 * - `approved`: a held call may now be started; carries its id. The same trigger sends it.
 * - `delivery`: a notification was queued, or an attempt at one has ended.
 * - `finding`: planted instructions were found in a result.
 * - `mcp`: one process has a message for the process that serves an MCP request.
 */
type Topic = "snapshot" | "source" | "call" | "approved" | "delivery" | "finding" | "mcp";

/** Tells every process, this one included. Within a transaction, it is sent on commit. At most 7,900 bytes. */
export async function signal(db: Transaction, topic: Topic, detail = ""): Promise<void> {
  await db.$executeRaw`SELECT pg_notify(${CHANNEL}, ${`${topic}:${detail}`})`;
}

/** SQL that is true when the process named by the column has lost its connection, or ended. */
export function processIsGone(processIdColumn: string): string {
  return `pg_try_advisory_xact_lock_shared(hashtextextended(${processIdColumn}, 0))`;
}

/** By the lock that each holds while it runs, or migrates. */
export async function countOtherProcesses(db: Transaction): Promise<number> {
  const holders = await db.$queryRaw<unknown[]>`
    SELECT DISTINCT pid FROM pg_locks JOIN pg_database ON database = pg_database.oid
    WHERE locktype = 'advisory' AND datname = current_database() AND pid <> pg_backend_pid()`;
  return holders.length;
}

/**
 * This process's standing connection. It hears signals, and holds the lock by which other processes know
 * that this one is alive. Signals sent while it was down are lost, so `reconnected` tells listeners to look again.
 */
export class Signals {
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #url: string;
  readonly #processId: string;
  readonly #clock: Clock;
  readonly #log: Log;
  #client: pg.Client | undefined;
  #cancelRetry: (() => void) | undefined;
  #stopped = false;

  constructor(url: string, context: { processId: string; clock: Clock; log: Log }) {
    this.#url = url;
    this.#processId = context.processId;
    this.#clock = context.clock;
    this.#log = context.log;
  }

  /** Returns a function that stops listening. */
  on(topic: Topic | "reconnected", listener: (detail: string) => void): () => void {
    this.#events.on(topic, listener);
    return () => this.#events.off(topic, listener);
  }

  /** Like `on`, for one subject: it costs the same however many others are being watched. */
  watch(topic: Topic, detail: string, listener: () => void): () => void {
    const event = `${topic}:${detail}`;
    this.#events.on(event, listener).on("reconnected", listener);
    return () => this.#events.off(event, listener).off("reconnected", listener);
  }

  async start(): Promise<void> {
    const client = new pg.Client(connectionSettings(this.#url));
    this.#client = client;
    client.on("error", (error) => this.#log.error("Listening to the database", error));
    client.on("notification", ({ payload = "" }) => {
      const colon = payload.indexOf(":");
      this.#events.emit(payload.slice(0, colon), payload.slice(colon + 1));
      this.#events.emit(payload);
    });

    try {
      await client.connect();
      // Without probes, the database would keep a powered-off process's lock for hours.
      await client.query(
        "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3",
      );
      await client.query("SELECT pg_advisory_lock(hashtextextended($1, 0))", [this.#processId]);
      await client.query(`LISTEN ${CHANNEL}`);
    } catch (error) {
      await client.end();
      throw error;
    }
    client.once("end", () => this.#reconnectSoon());
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#cancelRetry?.();
    await this.#client?.end();
  }

  #reconnectSoon(): void {
    if (this.#stopped) return;
    this.#cancelRetry = this.#clock.after(SECOND / 4, () => {
      this.start().then(
        () => this.#events.emit("reconnected", ""),
        () => this.#reconnectSoon(),
      );
    });
  }
}
