import type { FunctionNature } from "../reading";
import catalog from "./catalog.json" with { type: "json" };
import { ESCAPING_FUNCTION } from "./escapes";

const NOT_VOLATILE = new Set(catalog.notVolatile.split(" "));
const VOLATILE = new Set(catalog.volatile.split(" "));

/** Volatile only because each call may answer differently. */
const ONLY_VARIES =
  /^(random(_normal)?|array_(sample|shuffle)|clock_timestamp|timeofday|gen_random_uuid|uuidv[47]|current_query|pg_is_in_recovery|pg_(database|indexes|relation|table|tablespace|total_relation)_size)$/;

/** These run SQL, or read tables, named in a string. Some are not volatile. */
export const HIDES_SQL =
  /^((query|cursor|table|schema|database)_to_xml\w*|ts_(stat|rewrite)|dblink\w*|crosstab\d?|connectby|xpath_table)$/;

/** `path` is as the server folds it: `"LOWER"` and `public.lower` are somebody's own functions. */
export function natureInPostgres(path: string[]): FunctionNature {
  const name = path.at(-1) ?? "";
  if (HIDES_SQL.test(name) || ESCAPING_FUNCTION.test(name)) return "side effect";
  if (path.slice(0, -1).some((schema) => schema !== "pg_catalog")) return "unknown";
  if (NOT_VOLATILE.has(name) || ONLY_VARIES.test(name)) return "harmless";
  return VOLATILE.has(name) ? "side effect" : "unknown";
}
