import type { SqlDialect } from "../dialects";
import type { Lineage, SourceColumn } from "../lineage";
import type { SqlFacts } from "../reading";
import type { Statement } from "./query";
import { addByName, type ColumnsByName, type Relation, Relations, Untraceable } from "./relation";
import { Tracer } from "./tracer";
import { writtenOutputs } from "./written-outputs";

/** One text of SQL. It has no statements if it could not be parsed. */
export interface ParsedText {
  sql: string;
  dialect: SqlDialect;
  statements: Statement[];
}

const STEPS_FOR_ANY_TEXT = 5000;
const STEPS_PER_CHARACTER = 10;

/** `facts` are those of all the texts together. */
export function lineageOf(texts: ParsedText[], facts: SqlFacts): Lineage {
  const statements = texts.flatMap((text) => text.statements);
  const firstStore = statements.findIndex(({ stores }) => stores);
  const readsWhatItStored =
    firstStore >= 0 && statements.findLastIndex(({ returns }) => returns) > firstStore;
  // A setting carries a value from one part of a statement to any other.
  if (facts.opaque || readsWhatItStored || facts.functions.includes("set_config")) return untraced(facts);

  const length = texts.reduce((sum, { sql }) => sum + sql.length, 0);
  const relations = new Relations(STEPS_FOR_ANY_TEXT + length * STEPS_PER_CHARACTER);
  try {
    const results = texts.flatMap((text) => resultsOf(text, relations));
    const isUnordered = results.length > 1 || results.some(({ isExact }) => !isExact);
    return Object.assign(summarise(relations.sideBySide(results), relations), { isUnordered });
  } catch (error) {
    if (error instanceof Untraceable) return untraced(facts);
    throw error;
  }
}

function resultsOf({ sql, dialect, statements }: ParsedText, relations: Relations): Relation[] {
  const tracer = new Tracer(relations, { isPostgres: dialect === "postgres" });
  const results = statements.flatMap(({ returns }) => (returns ? [tracer.query(returns)] : []));
  const [only] = results;
  if (dialect === "postgres" || statements.length > 1 || !only?.isExact) return results;

  // Most other databases name an output by its text.
  const written = only.columns.some(({ isGuess }) => isGuess) ? writtenOutputs(sql) : [];
  if (written.length !== only.columns.length) return results;
  const columns = only.columns.map((column, position) =>
    column.isGuess ? { ...column, name: written[position] } : column,
  );
  // The names that PostgreSQL would give come last, so that the others keep their positions.
  const alsoKnownAs = only.columns.filter(({ isGuess, name }) => isGuess && name);
  return [{ ...only, columns: [...columns, ...alsoKnownAs] }];
}

function summarise(result: Relation, relations: Relations): Lineage {
  const passesThrough = [...new Set(result.tables)];
  const namesakes: ColumnsByName = new Map();
  for (const column of result.columns) addByName(namesakes, column);

  // Of outputs that share a name, some clients keep the first and others the last.
  const outputs = result.columns.map((column) => {
    const { name } = column;
    const columns = column.isGuess ? (namesakes.get(name?.toLowerCase() ?? "") ?? []) : result.columns;
    const { flow, isPlain } = name
      ? relations.named({ ...result, tables: passesThrough, columns }, name)
      : column;
    const from = [...flow.values()];
    return { name, from, plain: isPlain && new Set(from.map((source) => source.column)).size === 1 };
  });
  const guessed = result.columns.filter(({ isGuess }) => isGuess).map(({ flow }) => flow);
  return { outputs, passesThrough, unresolved: [...relations.merge([result.rest, ...guessed]).values()] };
}

function untraced({ tables, columns }: SqlFacts): Lineage {
  const table = tables.length === 1 ? tables[0] : undefined;
  const named: SourceColumn[] = columns
    .filter((column) => column !== "*")
    .map((column) => ({ table, column }));
  const rows = columns.includes("*") ? tables.map((each) => ({ table: each, column: "*" })) : [];
  return { outputs: [], passesThrough: [], unresolved: [...named, ...rows] };
}
