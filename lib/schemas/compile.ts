import type { Json } from "@/lib/json/value";
import { undeclaredKeyCheck } from "./closed-keys";
import { SchemaError, TooCostlyError } from "./error";
import { type ArgumentIssue, Evaluation } from "./evaluation";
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
};

/** The reason is for an admin: it names the place in the schema and the cause. */
export type CompiledSchema = { ok: true; validate: Validator } | { ok: false; reason: string };

export async function compileSchema(
  schema: Json,
  { closedKeys = true, formats = true }: CompileOptions = {},
): Promise<CompiledSchema> {
  try {
    return { ok: true, validate: validatorOf(buildGraph(schema, { formats }), closedKeys) };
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
      return evaluation.issues;
    } catch (error) {
      // A RangeError is the stack running out, which takes both a deep value and long chains of references.
      if (!(error instanceof TooCostlyError || error instanceof RangeError)) throw error;
      return [{ path: "", rule: "limit", advice: "is too large to check against the schema: send less" }];
    }
  };
}
