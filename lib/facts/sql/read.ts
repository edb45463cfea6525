import type { Effect } from "@/lib/db/generated/enums";
import { strictestEffect } from "../effects";
import { agreedTokens, effectOfWords } from "./any-dialect";
import type { SqlDialect } from "./dialects";
import type { Lineage } from "./lineage";
import { ESCAPING_WORD } from "./mysql/escapes";
import { natureInMysql } from "./mysql/functions";
import { outlineMysql } from "./mysql/outline";
import { parseMysql } from "./mysql/parse";
import { prepareMysql } from "./mysql/prepare";
import { MysqlWalk } from "./mysql/walk";
import { ESCAPING_FUNCTION } from "./postgres/escapes";
import { HIDES_SQL, natureInPostgres } from "./postgres/functions";
import { PostgresOutline } from "./postgres/outline";
import { parsePostgres } from "./postgres/parse";
import { PostgresWalk } from "./postgres/walk";
import { type FunctionNature, mergeFacts, Reading, type SqlFacts } from "./reading";
import type { Statement } from "./trace/query";
import { lineageOf } from "./trace/trace";
import { type Failure, isDeeperThan } from "./tree";

export interface SqlArgument {
  dialect: SqlDialect;
  /** Whatever the argument holds. Anything but text is unparsed. */
  value: unknown;
}

/** For all of a call's SQL together. */
export const MAX_SQL_LENGTH = 100_000;
export const MAX_SQL_TEXTS = 200;
const MAX_TREE_DEPTH = 1000;

type NatureOf = (path: string[]) => FunctionNature;

/** `runsReadOnly`: the tool uses a read-only transaction, so a write is refused without anyone being asked. */
export async function sqlFacts(
  given: SqlArgument[],
  { runsReadOnly = false } = {},
): Promise<{ facts: SqlFacts; effect: Effect; lineage: Lineage }> {
  const texts = given.map(({ dialect, value }) => ({ dialect, sql: typeof value === "string" ? value : "" }));
  const length = texts.reduce((sum, { sql }) => sum + sql.length, 0);
  if (length > MAX_SQL_LENGTH || texts.length > MAX_SQL_TEXTS) {
    const { facts } = unparsed(
      texts
        .map(({ sql }) => sql)
        .join("\n")
        .slice(0, MAX_SQL_LENGTH),
    );
    const merged = mergeFacts([facts]);
    return { facts: merged, effect: "destructive", lineage: lineageOf([], merged) };
  }

  const results = await Promise.all(
    texts.map(async ({ dialect, sql }) => {
      const outcome = await read(sql, dialect);
      const { facts, effect, statements } = typeof outcome === "string" ? unparsed(sql) : outcome;
      const isContained =
        runsReadOnly && outcome !== "beyond" && !escapesTransaction(facts, dialect) && !hidesTables(facts);
      // A mistyped SELECT should meet the database's error, not a rule about writes that cannot happen here.
      if (isContained && facts.unparsed) Object.assign(facts, { changesEveryRow: false, writtenTables: [] });
      return { facts, effect: isContained ? "read" : effect, sql, dialect, statements };
    }),
  );
  const facts = mergeFacts(results.map((result) => result.facts));
  return {
    facts,
    effect: strictestEffect(results.map(({ effect }) => effect)),
    lineage: lineageOf(results, facts),
  };
}

function unparsed(sql: string): Reading {
  const reading = new Reading();
  reading.facts.unparsed = true;
  reading.assumeTheWorst(sql);
  return reading;
}

function escapesTransaction({ functions }: SqlFacts, dialect: SqlDialect): boolean {
  const escaping = dialect === "mysql" ? ESCAPING_WORD : ESCAPING_FUNCTION;
  return functions.some((name) => escaping.test(name.toLowerCase()));
}

/** A read-only transaction does not stop `database_to_xml` from reading a table that a rule forbids. */
function hidesTables({ sideEffectFunctions }: SqlFacts): boolean {
  return sideEffectFunctions.some((name) => HIDES_SQL.test(name));
}

async function read(sql: string, dialect: SqlDialect): Promise<Reading | Failure> {
  // A NUL ends the text for some parsers and servers, and not for others.
  if (sql.trim() === "" || /[\0\p{Surrogate}]/u.test(sql)) return "invalid";
  if (dialect === "postgres") return readPostgres(sql, dialect);
  return dialect === "mysql" ? readMysql(sql, natureInMysql) : readAnyDialect(sql);
}

async function readAnyDialect(sql: string): Promise<Reading | Failure> {
  const tokens = agreedTokens(sql);
  if (!tokens) return "invalid";

  // PostgreSQL would take backticks for operators.
  const hasBackticks = tokens.some(({ text }) => text.startsWith("`"));
  let outcome = hasBackticks ? "invalid" : await readPostgres(sql, "sql");
  if (outcome === "invalid") outcome = await readMysql(sql, natureAnywhere);
  if (typeof outcome === "string") return outcome;

  const byWords = effectOfWords(tokens);
  const saysMore = strictestEffect([outcome.effect, byWords]) !== outcome.effect;
  if (saysMore) outcome.assumeTheWorst(sql);
  return outcome;
}

/** Names arrive in lower case unless they were quoted, and `"LOWER"` is somebody's own function in PostgreSQL. */
function natureAnywhere(path: string[]): FunctionNature {
  if (path.some((name) => name !== name.toLowerCase())) return "unknown";
  const natures = [natureInPostgres(path), natureInMysql(path)];
  if (natures.includes("side effect")) return "side effect";
  return natures.includes("harmless") ? "harmless" : "unknown";
}

async function readPostgres(sql: string, dialect: "postgres" | "sql"): Promise<Reading | Failure> {
  const parsed = await parsePostgres(sql);
  if ("failure" in parsed) return parsed.failure;
  const isPostgres = dialect === "postgres";
  const outline = new PostgresOutline({ isPostgres });
  return walk(sql, parsed.statements, {
    walkInto: (reading) => new PostgresWalk(reading, isPostgres ? natureInPostgres : natureAnywhere),
    outline: (statement) => outline.statement(statement),
  });
}

async function readMysql(sql: string, natureOf: NatureOf): Promise<Reading | Failure> {
  const prepared = prepareMysql(sql);
  if (!prepared) return "invalid";
  const parsed = await parseMysql(prepared.text);
  if ("failure" in parsed) return parsed.failure;
  if (parsed.statements.length !== prepared.statements + 1) return "invalid";
  return walk(sql, parsed.statements.slice(0, -1), {
    walkInto: (reading) => new MysqlWalk(reading, natureOf),
    outline: outlineMysql,
  });
}

interface TreeReaders {
  walkInto(reading: Reading): { statement(node: unknown): void };
  outline(statement: unknown): Statement;
}

function walk(sql: string, statements: unknown[], { walkInto, outline }: TreeReaders): Reading | Failure {
  if (statements.length === 0) return "invalid";
  if (isDeeperThan(statements, MAX_TREE_DEPTH)) return "beyond";

  const reading = new Reading();
  const walker = walkInto(reading);
  for (const statement of statements) walker.statement(statement);
  reading.statements = statements.map(outline);
  reading.facts.statements = statements.length;
  reading.noteWholeRows();
  if (reading.facts.opaque) reading.assumeTheWorst(sql);
  return reading;
}
