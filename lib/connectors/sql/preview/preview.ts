import { type Clock, finishesWithin, SECOND } from "@/lib/core/clock";
import { sqlFacts } from "@/lib/facts/sql/read";
import { faultOf } from "../../connector";
import { sqlHeadline } from "../../headlines";
import { notEnforced, PREVIEW_SECONDS, type SqlPreview } from "../../preview";
import { type Bounds, OWN_BOUNDS, type Reader, type Statement } from "../dialect";
import type { Pool } from "../pool";
import { isSqlRefusal, SqlRefusal } from "../refusal";
import { type Mode, run } from "../run";
import type { PreviewDialect } from "./dialect";
import { fillIn } from "./draft";
import { Inspector } from "./inspector";
import { isUnpinned } from "./unpinned";

/** For all of a preview's queries. It leaves time to give what is known before the preview itself is given up. */
const QUERY_FOR = (PREVIEW_SECONDS - 1) * SECOND;
const GRACE = 0.5 * SECOND;
const BOUNDS: Bounds = { ...OWN_BOUNDS, timeoutMs: QUERY_FOR };

const TOO_SLOW = "Its rows could not be counted within the time limit of a preview.";

interface Database {
  pool: Pool;
  clock: Clock;
  dialect: PreviewDialect;
  /** The source's own limit for one statement. */
  timeoutMs: number;
}

/** Never rejects. What cannot be worked out is left out, and the preview then says that it is not enforced. */
export async function previewSql(
  database: Database,
  { mode, statement }: { mode: Mode; statement: Statement },
): Promise<SqlPreview> {
  const { pool, clock, dialect } = database;
  const deadline = clock.now() + QUERY_FOR;
  const { facts } = await sqlFacts([{ dialect: dialect.name, value: statement.sql }]);
  const { sentence = "Runs SQL", grave } = sqlHeadline(facts) ?? {};
  const blank = (): SqlPreview => ({
    kind: "sql",
    action: "other",
    sentence,
    ...(grave && mode === "write" && { grave }),
    enforcement: notEnforced("It runs in a read-only transaction, so it changes no row."),
    key: [],
    samples: [],
    reached: [],
    triggers: [],
    notes: [],
  });
  if (mode === "read") return blank();

  let draft = blank();
  const inspect = async (reader: Reader) => {
    // A connection that died while idle is replaced, and the work starts again.
    draft = blank();
    return fillIn(draft, new Inspector(until(deadline, reader, database), dialect, statement));
  };
  const giveUp = new AbortController();
  const work = run(pool, clock, {
    mode: "read",
    perform: (session) => session.inspect(statement, BOUNDS, (reader) => inspect(reader).catch(keepSession)),
    bounds: BOUNDS,
    progress: { stage: "unsent" },
    signal: giveUp.signal,
  }).catch(whyOf);

  const why = (await finishesWithin(clock, deadline + GRACE - clock.now(), work)) ? await work : TOO_SLOW;
  giveUp.abort();
  if (!why) return draft;
  const { guard: _, ...known } = structuredClone(draft);
  // The draft speaks only of the main statement's table.
  return { ...known, ...(facts.writesInCte && { sentence }), enforcement: notEnforced(why) };
}

/** A statement that cannot be pinned down is no fault of the connection. */
function keepSession(error: unknown): string {
  if (!isUnpinned(error)) throw error;
  return error.message;
}

function until(deadline: number, reader: Reader, { clock, timeoutMs: sourceLimit }: Database): Reader {
  return {
    syntax: reader.syntax,
    async select(statement, timeoutMs = QUERY_FOR) {
      const timeLeft = Math.floor(Math.min(timeoutMs, sourceLimit, deadline - clock.now()));
      if (timeLeft <= 0) throw new SqlRefusal("SQL_TIMEOUT", TOO_SLOW);
      return reader.select(statement, timeLeft);
    },
  };
}

/** The server's own message may quote a value, so only its code is passed on. */
function whyOf(error: unknown): string {
  if (!isSqlRefusal(error)) return faultOf(error).message;
  if (error.code === "SQL_TIMEOUT") return TOO_SLOW;
  return error.sqlState ? `The query for its rows was refused (SQLSTATE ${error.sqlState}).` : error.message;
}
