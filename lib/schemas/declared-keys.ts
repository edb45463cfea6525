import type { Json } from "@/lib/json/value";
import { SchemaError } from "./error";
import { Gaps } from "./gaps";
import { buildGraph } from "./graph";
import { Outline } from "./outline";

/**
 * The top-level argument names that a schema spells out, in any branch. A schema that does not compile
 * declares none. This costs about as much as compiling, so keep the result beside the validator.
 */
export function declaredKeys(schema: Json): Set<string> {
  try {
    return new Outline([buildGraph(schema, { formats: false, gaps: new Gaps() })]).names;
  } catch (error) {
    if (error instanceof SchemaError) return new Set();
    throw error;
  }
}
