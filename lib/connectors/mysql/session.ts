import type mysql from "mysql2";
import type { Address } from "../sql/address";
import type { Bounds, Outcome, Progress, Session, Statement } from "../sql/dialect";
import { connectionLost } from "../sql/faults";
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

  async write(statement: Statement, bounds: Bounds, progress: Progress): Promise<Outcome> {
    const { changesOnlyRows } = checkWrite(statement.sql, this.#flavour.syntax);
    refuseListAfterIn(statement, this.#flavour.syntax);
    // A reset keeps the current database and role, which a procedure or dynamic SQL can change.
    this.#isReusable = changesOnlyRows;
    await this.#setUp("write", bounds);
    // DDL, procedures and tables without transactions do not wait for COMMIT.
    progress.stage = "committing";
    try {
      const outcome = await this.#send(statement, { bounds, mayStopEarly: false });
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
      reply = await exchange(this.#client, statement, { ...options, hasTrueOrigin });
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
