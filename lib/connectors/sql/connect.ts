import { SECOND } from "@/lib/core/clock";
import type { Json } from "@/lib/json/value";
import { type Connection, type ConnectionHost, type Delivery, faultOf, type SourceCall } from "../connector";
import { toError, tooLarge, unavailable } from "../faults";
import { noPreview } from "../preview";
import { TimedCalls } from "../timed-calls";
import { errorAnswer } from "../tools";
import { answerWith, objectsOf } from "./answer";
import { describeTables } from "./describe";
import type { Bounds, Dialect, Lookup, Progress, Session, Statement, WriteCheck } from "./dialect";
import { sqlOffers } from "./offers";
import { numberPlaceholders } from "./placeholders";
import { Pool } from "./pool";
import { checkAgainst } from "./preview/enforce";
import { previewSql } from "./preview/preview";
import { isSqlRefusal } from "./refusal";
import { type Mode, run } from "./run";
import { SQL_DEFAULTS, type SqlSettings } from "./settings";
import { tlsWarnings } from "./tls";

/** Catalogue queries bound themselves, and are not held to limits meant for an agent's statements. */
const LOOKUP_BOUNDS: Bounds = { maxRows: 1_000_000, maxBytes: 64 * 1024 * 1024, timeoutMs: 15 * SECOND };

/** A checked write that a concurrent one has undone is checked and tried again, this many times in all. */
const CHECKED_ATTEMPTS = 5;
const SERIALIZATION_FAILURE = "40001";

export async function connectSql(
  settings: SqlSettings,
  host: ConnectionHost,
  dialect: Dialect,
): Promise<Connection> {
  const { clock } = host;
  const calls = new TimedCalls(host);
  let isServing = false;
  const pool = new Pool({
    size: settings.maxConnections ?? SQL_DEFAULTS.maxConnections,
    clock,
    open: dialect.open,
    onUnreachable(fault) {
      if (isServing) host.onEnded(fault);
      isServing = false;
    },
  });

  function lookupUntil(signal = new AbortController().signal): Lookup {
    return async (sql, params = []) => {
      const progress: Progress = { stage: "unsent" };
      const outcome = await run(pool, clock, {
        mode: "read",
        perform: (session) => session.read({ sql, params }, LOOKUP_BOUNDS, progress),
        bounds: LOOKUP_BOUNDS,
        progress,
        signal,
      });
      if (outcome.cutBy) throw toError(tooLarge(LOOKUP_BOUNDS.maxBytes));
      return [...objectsOf(outcome)];
    };
  }

  async function perform(call: SourceCall, progress: Progress, signal: AbortSignal): Promise<Delivery> {
    const bounds = boundsOf(settings, host);
    if (call.offer.name === "describe") {
      return describeTables(
        { dialect, lookup: lookupUntil(signal), maxBytes: bounds.maxBytes },
        call.arguments,
      );
    }
    const { mode, statement } = planOf(call, settings, dialect);
    const { guard } = call;
    const check: WriteCheck | undefined =
      guard && ((reader) => checkAgainst(guard, { reader, dialect: dialect.previews, statement }));
    const perform = (session: Session) => session[mode](statement, bounds, progress, check);

    for (let attempt = 1; ; attempt++) {
      try {
        return answerWith(await run(pool, clock, { mode, perform, bounds, progress, signal }), bounds);
      } catch (error) {
        if (!check || !lostToAnotherWriter(error) || attempt === CHECKED_ATTEMPTS) throw error;
        progress.stage = "unsent";
      }
    }
  }

  const ping = () => lookupUntil()("SELECT 1").catch(throwAsFault);
  await ping().catch(async (error) => {
    await pool.close();
    throw error;
  });
  isServing = true;

  return {
    async list() {
      // Calls that fill the pool show that the database is there, and a ping would only wait behind them.
      if (!pool.isBusy) await ping();
      return sqlOffers(settings, dialect);
    },
    async call(call) {
      const progress: Progress = { stage: "unsent" };
      const delivery = await calls.run(call.channel, (signal) =>
        perform(call, progress, signal).catch((error) => failure(error, progress)),
      );
      return delivery.kind === "lost" && progress.stage === "unsent"
        ? { ...delivery, kind: "not_sent" }
        : delivery;
    },
    async preview(call) {
      if (call.offer.name === "describe") return noPreview("It only lists tables.");
      const database = {
        pool,
        clock,
        dialect: dialect.previews,
        timeoutMs: boundsOf(settings, host).timeoutMs,
      };
      return previewSql(database, planOf({ ...call, effect: "destructive" }, settings, dialect));
    },
    async diagnose() {
      const source = { readOnly: settings.readOnly ?? false };
      return [
        ...(await dialect.diagnose(lookupUntil(), source).catch(throwAsFault)),
        ...tlsWarnings(dialect.address),
      ];
    },
    async close() {
      calls.close();
      await pool.close();
    },
  };
}

export function boundsOf(settings: SqlSettings, host: ConnectionHost): Bounds {
  const { resultBytes, callSeconds } = host.limits();
  // The server should give up just before the call does, while the outcome can still be known.
  const seconds = Math.min(settings.timeoutSeconds ?? SQL_DEFAULTS.timeoutSeconds, callSeconds * 0.9);
  return {
    maxRows: settings.maxRows ?? SQL_DEFAULTS.maxRows,
    maxBytes: resultBytes,
    timeoutMs: Math.round(seconds * SECOND),
  };
}

/** A statement may write only if its tool is meant to and the call was not judged as a read. */
function planOf(
  { offer, arguments: args, effect }: Pick<SourceCall, "offer" | "arguments" | "effect">,
  { queries = {}, readOnly }: SqlSettings,
  { syntax, placeholder }: Dialect,
): { mode: Mode; statement: Statement } {
  const named = Object.hasOwn(queries, offer.name) ? queries[offer.name] : undefined;
  const isMeantToWrite = named ? (named.effect ?? "read") !== "read" : offer.name === "execute";
  const mode = isMeantToWrite && effect !== "read" && !readOnly ? "write" : "read";
  if (!named) return { mode, statement: { sql: String(args.sql), params: (args.params ?? []) as Json[] } };

  const { sql, names } = numberPlaceholders(named.sql, syntax, placeholder);
  const params = names.map((name) => (Object.hasOwn(args, name) ? (args[name] as Json) : null));
  return { mode, statement: { sql, params } };
}

function lostToAnotherWriter(error: unknown): boolean {
  return isSqlRefusal(error) && error.sqlState === SERIALIZATION_FAILURE && error.undone;
}

function failure(error: unknown, { stage }: Progress): Delivery {
  if (isSqlRefusal(error)) {
    if (error.undone && error.code === "EFFECT_CHANGED") return { kind: "effect_changed" };
    if (error.undone) return errorAnswer(error.code, error.message);
    return errorAnswer(error.code, `${error.message} Part of the statement may have taken effect.`);
  }
  const fault = faultOf(error);
  if (stage !== "undoable") return { kind: stage === "unsent" ? "not_sent" : "lost", fault };
  return errorAnswer(fault.code, `${fault.message} Nothing was changed.`);
}

function throwAsFault(error: unknown): never {
  if (!isSqlRefusal(error)) throw error;
  throw toError(unavailable(`The database refused to run a query (${error.sqlState ?? error.code}).`));
}
