import { type Clock, SECOND } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import type { Log } from "@/lib/core/log";

const QUIET_FOR = 10 * SECOND;

/** The server's: a broken connection, too many of them, or a server that is starting or stopping. */
const SERVER_CODE = /^(08...|53300|57P0[1-3])$/;
const SYSTEM_CODE = /^E(?!RR_)[A-Z_]+$/;
const DRIVER_FRAME = /\/pg(-pool)?\//;
const ADAPTER_KINDS = ["ConnectionClosed", "DatabaseNotReachable", "SocketTimeout", "TooManyConnections"];

/** The driver's and Prisma's own failures have no code that tells them apart. These are fixed text in their messages. */
const PHRASES = [
  "Connection terminated",
  "is not queryable",
  "Query read timeout",
  "timeout exceeded when trying to connect",
  "Unable to start a transaction",
];

interface Thrown extends Error {
  code?: unknown;
  cause?: { kind?: string; code?: string };
  meta?: { driverAdapterError?: Thrown };
}

/** What to say instead of `error`, if it means that the database is away and not that a statement is wrong. */
export function asOutage(error: unknown): GatehouseError | undefined {
  const sign = error instanceof Error && signOfOutage(error as Thrown);
  if (!sign) return undefined;
  return new GatehouseError("GATE_UNAVAILABLE", `The gate cannot reach its database (${sign}). Try again.`);
}

function signOfOutage(error: Thrown): string | undefined {
  const { name, message, stack, cause } = error.meta?.driverAdapterError ?? error;
  const fromAdapter = name === "DriverAdapterError" ? cause : undefined;
  const code = String(fromAdapter?.code ?? error.code);
  // Any socket can fail with a system's code, so it counts only if it is the database's.
  const isOurSocket = name === "PrismaClientKnownRequestError" || DRIVER_FRAME.test(stack ?? "");
  if (SERVER_CODE.test(code) || (isOurSocket && SYSTEM_CODE.test(code))) return code;
  if (fromAdapter) return ADAPTER_KINDS.find((kind) => kind === fromAdapter.kind);
  return PHRASES.find((phrase) => message.includes(phrase));
}

/** An outage fails every request and job alike, so it gets a line now and then, which counts those left out. */
export function quietInOutage(log: Log, clock: Clock): Log {
  let quietUntil = Number.NEGATIVE_INFINITY;
  let leftOut = 0;
  return {
    info: (message) => log.info(message),
    error(attempt, cause) {
      const outage = asOutage(cause);
      if (!outage) return log.error(attempt, cause);
      if (clock.now() < quietUntil) return void leftOut++;
      log.error(leftOut > 0 ? `${attempt} (like ${leftOut} more since the last such line)` : attempt, outage);
      quietUntil = clock.now() + QUIET_FOR;
      leftOut = 0;
    },
  };
}
