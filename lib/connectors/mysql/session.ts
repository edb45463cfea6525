import type mysql from "mysql2";
import type { Address } from "../sql/address";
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
import { connectionLost } from "../sql/faults";
import { variationOf } from "../sql/preview/variation";
import { isSqlRefusal } from "../sql/refusal";
import { type Client, openClient } from "./client";
import { type ExchangeOptions, exchange, explain, type Reply } from "./exchange";
import { type Flavour, learnFlavour } from "./flavour";
import { checkRead, checkWrite, refuseListAfterIn } from "./guard";
import { originCheckFor } from "./origins";

const SYNTAX_ERROR = /\(error 1064\) \(SQLSTATE 42000\)$/;

export async function openSession(
  address: Address,
  usualBounds: () => Bounds,
  signal: AbortSignal,
): Promise<Session> {
  const client = await openClient(address, signal);
  try {
    await resetConnection(client);
    return new MysqlSession(client, await learnFlavour(client), usualBounds);
  } catch {
    client.drop();
    throw connectionLost();
  }
}

/** Between calls it is already set up for a read, which then takes one round trip. */
class MysqlSession implements Session {
  readonly ended: Promise<void>;
  readonly #client: Client;
  readonly #flavour: Flavour;
  readonly #usualBounds: () => Bounds;
  #appliedSetup = "";
  #isRunning = false;
  #isReusable = true;

  constructor(client: Client, flavour: Flavour, usualBounds: () => Bounds) {
    this.#client = client;
    this.#flavour = flavour;
    this.#usualBounds = usualBounds;
    // A statement in progress hears of the end by itself, and knows better whether there is anything to kill.
    this.ended = client.ended.then(() => new Promise((resolve) => setImmediate(resolve)));
  }

  async read(statement: Statement, bounds: Bounds, progress: Progress): Promise<Outcome> {
    checkRead(statement.sql, this.#flavour.syntax);
    refuseListAfterIn(statement, this.#flavour.syntax);
    await this.#setUp("read", bounds);
    progress.stage = "undoable";
    const { columns, rows, cutBy } = await this.#send(statement, { bounds, mayStopEarly: true });
    return { columns, rows, cutBy };
  }

  async inspect<Result>(
    write: Statement,
    bounds: Bounds,
    work: (reader: Reader) => Promise<Result>,
  ): Promise<Result> {
    checkWrite(write.sql, this.#flavour.syntax);
    refuseListAfterIn(write, this.#flavour.syntax);
    await this.#setUp("read", bounds);
    // Were the server's default serializable, every read would lock its rows.
    await this.#command("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    await this.#command("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
    return work({
      syntax: this.#flavour.syntax,
      select: async (statement, timeoutMs = bounds.timeoutMs) => {
        await this.#command(`SET ${this.#flavour.timeLimit(timeoutMs)}`);
        return this.#select(statement);
      },
    });
  }

  async write(
    statement: Statement,
    bounds: Bounds,
    progress: Progress,
    check?: WriteCheck,
  ): Promise<Outcome> {
    const { changesOnlyRows } = checkWrite(statement.sql, this.#flavour.syntax);
    refuseListAfterIn(statement, this.#flavour.syntax);
    // A reset keeps the current database and role, which a procedure or dynamic SQL can change.
    this.#isReusable = changesOnlyRows;
    await this.#setUp("write", bounds);
    try {
      const checked = check && (await this.#lockAndCheck(statement, check));
      // DDL, procedures and tables without transactions do not wait for COMMIT.
      progress.stage = "committing";
      const outcome = await this.#send(checked?.statement ?? statement, { bounds, mayStopEarly: false });
      checked?.confirm(Number(outcome.report?.affectedRows));
      await this.#command("COMMIT");
      return outcome;
    } catch (error) {
      if (!isSqlRefusal(error)) throw error;
      // The server warns if it could not roll everything back.
      const { warningStatus } = await this.#command("ROLLBACK");
      error.undone = SYNTAX_ERROR.test(error.message) || (changesOnlyRows && warningStatus === 0);
      throw error;
    }
  }

  async reset(): Promise<void> {
    if (this.#isRunning || !this.#isReusable) throw new Error("The session cannot be cleaned");
    this.#appliedSetup = "";
    await resetConnection(this.#client);
    await this.#setUp("read", this.#usualBounds());
  }

  interrupt(): Promise<void> {
    return this.#client.kill("QUERY");
  }

  async destroy(): Promise<void> {
    const wasRunning = this.#isRunning;
    // A goodbye keeps the server's log quiet.
    if (!wasRunning) this.#client.driver.end(() => {});
    this.#client.drop();
    if (wasRunning) await this.#client.kill("CONNECTION");
  }

  /** A serializable transaction locks every row and gap that it reads, in subqueries too, until it ends. */
  async #lockAndCheck({ sql }: Statement, check: WriteCheck): ReturnType<WriteCheck> {
    const { syntax } = this.#flavour;
    // The check and the write must agree on what time it is.
    if (variationOf(sql, syntax).clock) await this.#command("SET timestamp = UNIX_TIMESTAMP(NOW(6))");
    await this.#command("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
    await this.#command("START TRANSACTION");
    return check({ syntax, select: (statement) => this.#select(statement) });
  }

  #select(statement: Statement): Promise<Outcome> {
    checkRead(statement.sql, this.#flavour.syntax);
    return this.#send(statement, { bounds: OWN_BOUNDS, mayStopEarly: false });
  }

  async #setUp(mode: "read" | "write", bounds: Bounds): Promise<void> {
    const setup = this.#flavour.setup(mode, bounds);
    if (setup !== this.#appliedSetup) await this.#command(setup);
    this.#appliedSetup = setup;
  }

  async #send(statement: Statement, options: Omit<ExchangeOptions, "hasTrueOrigin">): Promise<Reply> {
    const hasTrueOrigin = originCheckFor(statement.sql, this.#flavour.syntax);
    this.#isRunning = true;
    let reply: Reply | undefined;
    try {
      reply = await exchange(this.#client, statement, { hasTrueOrigin, ...options });
      return reply;
    } finally {
      this.#isRunning = reply?.isComplete === false;
    }
  }

  #command(sql: string): Promise<mysql.ResultSetHeader> {
    return this.#client.command<mysql.ResultSetHeader>(sql).catch((error) => {
      throw explain(error);
    });
  }
}

/** Rolls back, and drops variables, locks, temporary tables and prepared statements. */
function resetConnection({ driver }: Client): Promise<void> {
  return new Promise((resolve, reject) => driver.reset((error) => (error ? reject(error) : resolve())));
}
