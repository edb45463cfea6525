import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { codingFacts } from "./coding/read";
import { type FileAccess, WORKSPACE } from "./coding/workspace";
import { strictestEffect } from "./effects";
import { type Findings, NO_FACTS } from "./facts";
import { pathFacts } from "./path/read";
import { shellFacts } from "./shell/read";
import { isSqlDialect } from "./sql/dialects";
import { type SqlArgument, sqlFacts } from "./sql/read";
import { urlFacts } from "./url/read";

export interface MarkedArguments {
  arguments: JsonObject;
  /** The kind of text in an argument, by its name. `a.b` is `b` within `a`, or within each item of `a`. */
  kinds: Record<string, string>;
  /** The tool runs its SQL in a read-only transaction. */
  runsReadOnly?: boolean;
  /** Given exactly for the tools of a coding agent, whose arguments include its workspace. */
  access?: FileAccess;
}

/** Parses the arguments that are marked as holding a kind of text. Never rejects. */
export async function gatherFacts(call: MarkedArguments): Promise<Findings> {
  const [urls, paths] = [textsOf(call, "url"), textsOf(call, "path")];
  const statements = sqlArguments(call);
  const sql = statements.length > 0 ? await sqlFacts(statements, call) : undefined;
  const commands = markedValues(call, "shell").filter((value) => value !== null);
  const shell = commands.length > 0 ? shellFacts(commands) : undefined;
  const url = urls.length > 0 ? urlFacts(urls) : NO_FACTS.url;
  const { access } = call;
  const coding =
    access && codingFacts({ workspace: call.arguments[WORKSPACE], shell, paths, access, hosts: url.hosts });
  const effects = [sql, coding ?? shell].flatMap((found) => found?.effect ?? []);
  return {
    effect: effects.length > 0 ? strictestEffect(effects) : undefined,
    zone: coding?.zone,
    lineage: sql?.lineage,
    facts: {
      sql: sql?.facts ?? NO_FACTS.sql,
      shell: shell?.facts ?? NO_FACTS.shell,
      url,
      path: paths.length > 0 ? pathFacts(paths) : NO_FACTS.path,
      coding: coding?.facts ?? NO_FACTS.coding,
    },
  };
}

/** An argument that is absent counts too: the tool may have found its SQL elsewhere. */
function sqlArguments(call: MarkedArguments): SqlArgument[] {
  return Object.entries(call.kinds).flatMap(([name, dialect]) => {
    if (!isSqlDialect(dialect)) return [];
    const values = valuesNamed(call, name).flatMap(itemsOf);
    return (values.length > 0 ? values : [null]).map((value) => ({ dialect, value }));
  });
}

function textsOf(call: MarkedArguments, kind: string): string[] {
  return markedValues(call, kind)
    .flatMap(itemsOf)
    .filter((value) => typeof value === "string");
}

function itemsOf(value: Json): Json[] {
  return Array.isArray(value) ? value.flatMap(itemsOf) : [value];
}

function markedValues(call: MarkedArguments, kind: string): Json[] {
  return Object.entries(call.kinds)
    .filter(([, marked]) => marked === kind)
    .flatMap(([name]) => valuesNamed(call, name));
}

function valuesNamed({ arguments: args }: MarkedArguments, name: string): Json[] {
  return valuesAt(args, Object.hasOwn(args, name) ? [name] : name.split("."));
}

function valuesAt(value: Json | undefined, path: string[]): Json[] {
  const [name, ...rest] = path;
  if (name === undefined) return value === undefined ? [] : [value];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  return isJsonObject(value) && Object.hasOwn(value, name) ? valuesAt(value[name], rest) : [];
}
