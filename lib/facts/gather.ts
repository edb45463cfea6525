import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { type Findings, NO_FACTS } from "./facts";
import { pathFacts } from "./path/read";
import { isSqlDialect } from "./sql/dialects";
import { type SqlArgument, sqlFacts } from "./sql/read";
import { urlFacts } from "./url/read";

export interface MarkedArguments {
  arguments: JsonObject;
  /** The kind of text in an argument, by its name. `a.b` is `b` within `a`, or within each item of `a`. */
  kinds: Record<string, string>;
  /** The tool runs its SQL in a read-only transaction. */
  runsReadOnly?: boolean;
}

/** Parses the arguments that are marked as holding a kind of text. Never rejects. */
export async function gatherFacts(call: MarkedArguments): Promise<Findings> {
  const [urls, paths] = [textsOf(call, "url"), textsOf(call, "path")];
  const statements = sqlArguments(call);
  const sql = statements.length > 0 ? await sqlFacts(statements, call) : undefined;
  return {
    effect: sql?.effect,
    facts: {
      sql: sql?.facts ?? NO_FACTS.sql,
      url: urls.length > 0 ? urlFacts(urls) : NO_FACTS.url,
      path: paths.length > 0 ? pathFacts(paths) : NO_FACTS.path,
    },
  };
}

/** An argument that is absent counts too: the tool may have found its SQL elsewhere. */
function sqlArguments(call: MarkedArguments): SqlArgument[] {
  return Object.entries(call.kinds).flatMap(([name, dialect]) => {
    if (!isSqlDialect(dialect)) return [];
    const values = valuesAt(call.arguments, Object.hasOwn(call.arguments, name) ? [name] : name.split("."));
    return (values.length > 0 ? values : [null]).map((value) => ({ dialect, value }));
  });
}

function textsOf(call: MarkedArguments, kind: string): string[] {
  return Object.entries(call.kinds)
    .filter(([, marked]) => marked === kind)
    .flatMap(([name]) =>
      valuesAt(call.arguments, Object.hasOwn(call.arguments, name) ? [name] : name.split(".")),
    )
    .filter((value) => typeof value === "string");
}

function valuesAt(value: Json | undefined, path: string[]): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  const [name, ...rest] = path;
  if (name === undefined) return value === undefined ? [] : [value];
  return isJsonObject(value) && Object.hasOwn(value, name) ? valuesAt(value[name], rest) : [];
}
