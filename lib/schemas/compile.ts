import type { Json } from "@/lib/json/value";
import { undeclaredKeyCheck } from "./closed-keys";
import { SchemaError, TooCostlyError } from "./error";
import { type ArgumentIssue, Evaluation } from "./evaluation";
import { Gaps, refuseIfGapReached } from "./gaps";
import { buildGraph } from "./graph";
import type { SchemaNode } from "./node";

export { declaredKeys } from "./declared-keys";
export type { ArgumentIssue };

/** Returns up to five issues, and none for valid arguments. It never changes the value. */
export type Validator = (value: Json) => ArgumentIssue[];

export type CompileOptions = {
  /** Refuse keys that the schema does not declare. On by default. */
  closedKeys?: boolean;
  /** Assert `format`. On by default. */
  formats?: boolean;
  /** Accept a schema with faulty parts, and refuse each value that reaches one. Off by default. */
  partial?: boolean;
};

/** The reason and the gaps are for an admin: each names a place in the schema and the cause. */
export type CompiledSchema =
  { ok: true; validate: Validator; gaps: string[] } | { ok: false; reason: string };

export async function compileSchema(
  schema: Json,
  { closedKeys = true, formats = true, partial = false }: CompileOptions = {},
): Promise<CompiledSchema> {
  try {
    const gaps = partial ? new Gaps() : undefined;
    const validate = validatorOf(buildGraph(schema, { formats, gaps }), closedKeys);
    return { ok: true, validate, gaps: gaps?.reasons() ?? [] };
  } catch (error) {
    if (error instanceof SchemaError) return { ok: false, reason: error.message };
    throw error;
  }
}

function validatorOf(root: SchemaNode, closedKeys: boolean): Validator {
  const checkKeys = closedKeys ? undeclaredKeyCheck(root) : undefined;

  return (value) => {
    const evaluation = new Evaluation();
    try {
      evaluation.check(root, value, "root");
      checkKeys?.(value, evaluation);
      refuseIfGapReached(evaluation);
      return evaluation.issues;
    } catch (error) {
      // A RangeError is the stack running out, which takes both a deep value and long chains of references.
      if (!(error instanceof TooCostlyError || error instanceof RangeError)) throw error;
      return [{ path: "", rule: "limit", advice: "is too large to check against the schema: send less" }];
    }
  };
}
