/** Why a schema cannot be used. It never leaves this folder: `compileSchema` turns it into a reason. */
export class SchemaError extends Error {
  constructor(pointer: string, cause: string) {
    super(`At ${clip(pointer)}: ${cause}`);
  }
}

/** Ends a validation outright. Failing one rule instead would count as a pass under `not`. */
export class TooCostlyError extends Error {}

const MAX_QUOTED_LENGTH = 200;

/** Bounds text that someone else wrote before it goes into a message. */
export function clip(text: string): string {
  return text.length > MAX_QUOTED_LENGTH
    ? `${text.slice(0, MAX_QUOTED_LENGTH).replace(/\p{Surrogate}$/u, "")}…`
    : text;
}
