export type RefusalCode =
  "SQL_ERROR" | "SQL_NOT_ALLOWED" | "SQL_READ_ONLY" | "SQL_TIMEOUT" | "EFFECT_CHANGED";

/** A statement that Gatehouse or the server turned down. The agent gets the code and the message. */
export class SqlRefusal extends Error {
  override readonly name = "SqlRefusal";
  readonly code: RefusalCode;
  readonly sqlState: string | undefined;
  /** False when some of the statement's work may have outlived the rollback. */
  undone = true;

  constructor(code: RefusalCode, message: string, sqlState?: string) {
    super(sqlState ? `${message} (SQLSTATE ${sqlState})` : message);
    this.code = code;
    this.sqlState = sqlState;
  }
}

export function isSqlRefusal(error: unknown): error is SqlRefusal {
  return error instanceof Error && error.name === "SqlRefusal";
}

const WRITE_IN_READ_ONLY_TRANSACTION = "25006";
/** A server may quote a whole value in its message. */
const MAX_MESSAGE_LENGTH = 2000;

export function serverRefusal(error: { message: string; sqlState: string; timedOut: boolean }): SqlRefusal {
  const code = error.sqlState === WRITE_IN_READ_ONLY_TRANSACTION ? "SQL_READ_ONLY" : "SQL_ERROR";
  const message = error.message.slice(0, MAX_MESSAGE_LENGTH);
  return new SqlRefusal(error.timedOut ? "SQL_TIMEOUT" : code, message, error.sqlState);
}

export const notAllowed = (message: string) => new SqlRefusal("SQL_NOT_ALLOWED", message);

export const effectChanged = () =>
  new SqlRefusal("EFFECT_CHANGED", "The statement would touch other rows than those approved.");

export const notARead = (cause: string) =>
  new SqlRefusal("SQL_READ_ONLY", `This call may only read: ${cause}.`);
