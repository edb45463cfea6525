import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import type { JsonObject } from "@/lib/json/value";
import {
  type Bounds,
  type Outcome,
  OWN_BOUNDS,
  type Progress,
  type Reader,
  type Session,
  type Statement,
  type WriteCheck,
} from "../sql/dialect";
import { isSqlRefusal } from "../sql/refusal";
import { decodeInteger } from "../sql/values";
import type { Client } from "./client";
import type { ColumnCatalogue } from "./columns";
import { exchange, type Flight, type Reply } from "./exchange";
import { checkRead, checkWrite } from "./guard";

const NOT_IN_A_TRANSACTION = "25001";

/** What the guard and the decoders rely on, whatever the role's or the server's defaults. */
const FIXED_SETTINGS = {
  standard_conforming_strings: "on",
  datestyle: "ISO",
  extra_float_digits: "3",
  bytea_output: "hex",
};
/** Makes the server end a statement whose connection has gone, even one that traps cancellation. */
const WATCH_CONNECTION = { client_connection_check_interval: "250" };

/** Compiling the nested queries of a preview takes longer than running them. */
const NO_JIT = "SET LOCAL jit = off";

const plain = (sql: string): Statement => ({ sql, params: [] });

export class PostgresSession implements Session {
  readonly ended: Promise<void>;
  readonly #client: Client;
  readonly #catalogue: ColumnCatalogue;
  #settings: Record<string, string> = FIXED_SETTINGS;
  #isInTransaction = false;
  #isRunning = false;

  constructor(client: Client, catalogue: ColumnCatalogue) {
    this.#client = client;
    this.#catalogue = catalogue;
    this.ended = client.ended;
  }

  /** Servers before version 14, and those on Windows, cannot watch the connection. */
  async learnSettings(): Promise<void> {
    try {
      await this.#send({ statement: plain(setAll(WATCH_CONNECTION, "transaction")) });
      this.#settings = { ...FIXED_SETTINGS, ...WATCH_CONNECTION };
    } catch (error) {
      if (!isSqlRefusal(error)) throw error;
    }
  }

  async read(statement: Statement, bounds: Bounds, progress: Progress): Promise<Outcome> {
    checkRead(statement.sql);
    progress.stage = "undoable";
    this.#isInTransaction = true;
    // The settings come by a SELECT, after which the server no longer lets the transaction become writable.
    const before = ["BEGIN READ ONLY", this.#setup(bounds, "transaction")];
    const reply = await this.#send(
      { before, statement, rowLimit: bounds.maxRows + 1, after: ["ROLLBACK"] },
      bounds,
    );
    this.#isInTransaction = false;
    return this.#outcomeOf(reply, this.#catalogue);
  }

  async inspect<Result>(
    write: Statement,
    bounds: Bounds,
    work: (reader: Reader) => Promise<Result>,
  ): Promise<Result> {
    checkWrite(write.sql);
    await this.#begin("ISOLATION LEVEL REPEATABLE READ READ ONLY", bounds);
    await this.#send({ before: [NO_JIT], statement: plain("SAVEPOINT intact") });
    return work({
      syntax: postgresSyntax,
      select: (statement, timeoutMs = bounds.timeoutMs) =>
        this.#select(statement, ["ROLLBACK TO intact", `SET LOCAL statement_timeout = ${timeoutMs}`]),
    });
  }

  async write(
    statement: Statement,
    bounds: Bounds,
    progress: Progress,
    check?: WriteCheck,
  ): Promise<Outcome> {
    checkWrite(statement.sql);
    try {
      return await this.#writeInTransaction(statement, bounds, progress, check);
    } catch (error) {
      if (check || !isSqlRefusal(error) || error.sqlState !== NOT_IN_A_TRANSACTION) throw error;
      return await this.#writeAlone(statement, bounds, progress);
    } finally {
      this.#catalogue.forget();
    }
  }

  async reset(): Promise<void> {
    await this.#rollBack();
    await this.#client.driver.query("DISCARD ALL");
  }

  interrupt(): Promise<void> {
    return this.#client.cancelStatement();
  }

  async destroy(): Promise<void> {
    const wasRunning = this.#isRunning || this.#client.overflowed;
    // A goodbye keeps the server's log quiet.
    if (!wasRunning) void this.#client.driver.end();
    this.#client.drop();
    if (wasRunning) await this.interrupt();
  }

  async #begin(mode: string, bounds: Bounds): Promise<void> {
    this.#isInTransaction = true;
    await this.#send({ before: [`BEGIN ${mode}`], statement: plain(this.#setup(bounds, "transaction")) });
  }

  async #select(statement: Statement, before: string[]): Promise<Outcome> {
    checkRead(statement.sql);
    return this.#outcomeOf(await this.#send({ before, statement }), this.#catalogue);
  }

  async #writeInTransaction(
    statement: Statement,
    bounds: Bounds,
    progress: Progress,
    check?: WriteCheck,
  ): Promise<Outcome> {
    await this.#begin(check ? "ISOLATION LEVEL SERIALIZABLE" : "", bounds);
    progress.stage = "undoable";
    const checked = await check?.({
      syntax: postgresSyntax,
      select: (query) => this.#select(query, [NO_JIT]),
    });
    const reply = await this.#send(
      { statement: checked?.statement ?? statement, onMark: checked?.onMark },
      bounds,
    );
    checked?.confirm(Number(reportOf(reply).affectedRows));
    // What this transaction sees is not yet true for others, so it stays out of the shared catalogue.
    const outcome = await this.#outcomeOf(reply, this.#catalogue.blank());
    progress.stage = "committing";
    await this.#send({ statement: plain("COMMIT") });
    this.#isInTransaction = false;
    return { ...outcome, report: reportOf(reply) };
  }

  /** For `VACUUM`, `CREATE INDEX CONCURRENTLY` and the like, which the server has just refused to start. */
  async #writeAlone(statement: Statement, bounds: Bounds, progress: Progress): Promise<Outcome> {
    await this.#rollBack();
    await this.#send({ statement: plain(this.#setup(bounds, "session")) });
    progress.stage = "committing";
    const reply = await this.#send({ statement }, bounds).catch((error) => {
      if (isSqlRefusal(error)) error.undone = false;
      throw error;
    });
    return { columns: [], rows: [], report: reportOf(reply) };
  }

  async #rollBack(): Promise<void> {
    if (this.#isInTransaction) await this.#send({ statement: plain("ROLLBACK") });
    this.#isInTransaction = false;
  }

  #setup({ timeoutMs }: Bounds, scope: Scope): string {
    return setAll({ statement_timeout: String(timeoutMs), ...this.#settings }, scope);
  }

  async #outcomeOf({ fields, buffer }: Reply, catalogue: ColumnCatalogue): Promise<Outcome> {
    const fetch = async (statement: Statement) => (await this.#send({ statement })).buffer.rows;
    return { columns: await catalogue.columnsOf(fields, fetch), rows: buffer.rows, cutBy: buffer.cutBy };
  }

  async #send(flight: Flight, bounds = OWN_BOUNDS): Promise<Reply> {
    this.#isRunning = true;
    try {
      return await exchange(this.#client, flight, bounds);
    } finally {
      this.#isRunning = false;
    }
  }
}

type Scope = "transaction" | "session";

function setAll(settings: Record<string, string>, scope: Scope): string {
  const calls = Object.entries(settings).map(
    ([name, value]) => `pg_catalog.set_config('${name}', '${value}', ${scope === "transaction"})`,
  );
  return `SELECT ${calls.join(", ")}`;
}

function reportOf({ tag }: Reply): JsonObject {
  const count = / (\d+)$/.exec(tag)?.[1];
  return { affectedRows: decodeInteger(count ?? 0) };
}
