const JSON_ERROR = Symbol.for("gatehouse.jsonError");

/** Safe to log and to show: the message gives a position or a limit, and never quotes the input. */
export class JsonError extends Error {
  readonly [JSON_ERROR] = true;
  override readonly name = "JsonError";
  readonly reason: "syntax" | "depth" | "duplicate";

  constructor(reason: JsonError["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}

export function isJsonError(error: unknown): error is JsonError {
  return error instanceof Error && JSON_ERROR in error;
}
