import { SourceError } from "../connector";

/** The whole document is of no use. */
export function unusableDocument(cause: string): SourceError {
  return new SourceError("SOURCE_MISBEHAVED", `The OpenAPI document cannot be used: ${cause}.`);
}

/** One operation cannot be served, and its neighbours can. The message is for an admin. */
export class OperationError extends Error {
  override readonly name = "OperationError";
}

export function reasonOf(error: unknown): string {
  if (error instanceof Error && error.name === "OperationError") return error.message;
  // The stack ran out, or a name holds half of a surrogate pair.
  if (error instanceof RangeError || error instanceof URIError)
    return "Its definition is malformed, or nested too deeply.";
  throw error;
}
