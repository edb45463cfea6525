import type { ErrorCode } from "@/lib/core/errors";

export type ActionResult<Value = unknown> =
  { ok: true; value: Value } | { ok: false; code: ErrorCode; message: string };

/** A server action. It takes one plain object, which the `lib` function behind it parses. */
export type Action<Value = unknown> = (input: unknown) => Promise<ActionResult<Value>>;
