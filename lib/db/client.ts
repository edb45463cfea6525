import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { SECOND } from "@/lib/core/clock";
import type { Log } from "@/lib/core/log";
import { type Prisma, PrismaClient } from "./generated/client";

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

export function openPool(url: string, log: Log, settings: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({ ...connectionSettings(url), ...settings });
  pool.on("error", (error) => {
    if (!pool.ending) log.error("An idle database connection", error);
  });
  // A connection that breaks while it is lent out reports to its query, and must not also end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

export function openDatabase(url: string, log: Log): Database {
  // Prisma sends and reads times as if the session were in UTC.
  // Compiling a query takes longer than any of these should.
  const pool = openPool(url, log, { max: 10, options: "-c TimeZone=UTC -c jit=off" });
  return new PrismaClient({
    adapter: new PrismaPg(pool, { disposeExternalPool: true }),
    transactionOptions: { maxWait: 10 * SECOND, timeout: 60 * SECOND },
  });
}

/**
 * For the few statements on every call's path. They have connections of their own, so that no
 * console query or open transaction can make them queue, and a database that hangs fails them.
 */
export function openGatePool(url: string, log: Log): pg.Pool {
  return openPool(url, log, {
    max: 4,
    idleTimeoutMillis: 0,
    query_timeout: 10 * SECOND,
    // `dispatches` looks empty to the planner but fills with dead rows between vacuums.
    options: "-c enable_seqscan=off -c jit=off",
  });
}
