import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { SECOND } from "@/lib/core/clock";
import type { Log } from "@/lib/core/log";
import { type Prisma, PrismaClient } from "./generated/client";

export const TRANSACTION_TIMEOUT = 60 * SECOND;

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

export function connectionSettings(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: "gatehouse",
    connectionTimeoutMillis: 10 * SECOND,
    keepAlive: true,
    // A server that fails over says no goodbye, and the system would first look for it after two hours.
    keepAliveInitialDelayMillis: 10 * SECOND,
  };
}

/** Prisma has rolled such a transaction back. */
export function hasTimedOut(error: unknown): boolean {
  return error instanceof Error && error.message.includes("on an expired transaction");
}

/** For a few statements outside any context. */
export async function withClient<Result>(
  url: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(connectionSettings(url));
  // The query that is under way reports it.
  client.on("error", () => {});
  await client.connect();
  return work(client).finally(() => client.end());
}

export async function hasTable(client: pg.Client, name: string): Promise<boolean> {
  return (await client.query("SELECT WHERE to_regclass($1) IS NOT NULL", [name])).rowCount === 1;
}

/**
 * The driver reads times only in ISO form, and Prisma as if they were in UTC. Compiling a query takes longer than any
 * of ours should. These are statements, since `options` in the URL would replace any that were given at start-up.
 */
const SESSION = "SET DateStyle = ISO; SET TimeZone = UTC; SET jit = off";

function openPool(url: string, log: Log, session: string, settings: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    ...connectionSettings(url),
    ...settings,
    // A connection that breaks while it is in use reports to its query, and must not also end the process.
    onConnect: (client) => client.on("error", () => {}).query(session),
  });
  pool.on("error", (error) => {
    if (!pool.ending) log.error("An idle database connection", error);
  });
  return pool;
}

export function openDatabase(url: string, log: Log): Database {
  const pool = openPool(url, log, SESSION, { max: 10 });
  return new PrismaClient({
    adapter: new PrismaPg(pool, { disposeExternalPool: true }),
    transactionOptions: { maxWait: 10 * SECOND, timeout: TRANSACTION_TIMEOUT },
  });
}

/**
 * For the few statements on every call's path. They have connections of their own, so that no
 * console query or open transaction can make them queue, and a database that hangs fails them.
 */
export function openGatePool(url: string, log: Log): pg.Pool {
  // `dispatches` looks empty to the planner but fills with dead rows between vacuums.
  return openPool(url, log, `${SESSION}; SET enable_seqscan = off`, {
    max: 4,
    idleTimeoutMillis: 0,
    query_timeout: 10 * SECOND,
  });
}
