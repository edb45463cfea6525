// What matters of a query for where its values come from, whichever parser read it.

/** All that an expression can show. */
export interface Expression {
  /** Each as written, such as `["c", "email"]`. `*` is last in a reference to whole rows. */
  references: string[][];
  subqueries: Query[];
  /** The keys by which it picks from JSON, which say what it holds as a column's name would. */
  keys: string[];
  /** It is one reference or one subquery, and nothing else. */
  isPlain: boolean;
}

export type Item =
  | {
      kind: "value";
      name?: string;
      value: Expression /** The database may name it otherwise. */;
      isGuess?: boolean;
    }
  | { kind: "star"; qualifier?: string }
  /** Any number of columns with unknown names, such as `(value).*`. */
  | { kind: "spread"; value: Expression };

export interface Alias {
  name: string;
  columns: string[];
}

export type Source = { alias: Alias } & (
  | {
      kind: "table";
      name: string /** It has a schema or is written to, so it is no CTE. */;
      isStored: boolean;
    }
  | { kind: "query"; query: Query; isLateral: boolean }
  | { kind: "function"; value: Expression }
  /** `reorders`: USING and NATURAL move the shared columns to the front. */
  | { kind: "join"; sources: Source[]; reorders: boolean; otherNames: string[] }
);

export interface Cte {
  alias: Alias;
  query: Query;
  /** SEARCH and CYCLE add columns that hold the others. */
  addsColumns?: boolean;
}

export type Query =
  | { kind: "select"; from: Source[]; items: Item[] }
  /** Rows of several queries, matched by position and named by the first. */
  | { kind: "union"; arms: Query[] }
  | { kind: "with"; ctes: Cte[]; isRecursive: boolean; body: Query }
  | { kind: "unknown" };

/** A statement that returns no rows may still store values where a later one finds them under another name. */
export interface Statement {
  returns?: Query;
  stores: boolean;
}

export const UNKNOWN: Query = { kind: "unknown" };

export const NO_ALIAS: Alias = { name: "", columns: [] };

export const emptyExpression = (): Expression => ({
  references: [],
  subqueries: [],
  keys: [],
  isPlain: false,
});

export const selectOf = (items: Item[], from: Source[] = []): Query => ({ kind: "select", from, items });

export const rowsOf = (rows: Expression[][]): Query => ({
  kind: "union",
  arms: rows.map((row) => selectOf(row.map((value) => ({ kind: "value", value })))),
});

/** The words of a JSON key or path, such as `$.contact.email`. */
export const keysIn = (path: string): string[] => path.match(/[\p{L}_][\p{L}\p{N}_ -]*/gu) ?? [];

export interface Write {
  target: Source;
  /** The other tables that the statement reads. */
  from: Source[];
  inserted?: { query: Query; columns: string[] };
  assigned: Item[];
  /** What the row can be called besides its table's name. */
  rowNames: string[];
  returning: Item[];
}

/** RETURNING sees the table's own columns, and in them whatever the statement has just put there. */
export function returnedBy({ target, from, inserted, assigned, rowNames, returning }: Write): Query {
  const sources = [target];
  if (inserted) {
    const { query, columns } = inserted;
    const anywhere = selectOf([{ kind: "spread", value: { ...emptyExpression(), subqueries: [query] } }]);
    const alias = { name: "", columns };
    sources.push({ kind: "query", query: columns.length > 0 ? query : anywhere, isLateral: false, alias });
  }
  sources.push({ kind: "query", query: selectOf(assigned), isLateral: true, alias: NO_ALIAS });

  const otherNames = [...rowNames, target.alias.name || (target.kind === "table" ? target.name : "")];
  const row: Source = { kind: "join", sources, reorders: true, otherNames, alias: NO_ALIAS };
  // The other tables come first, so that assignments see them, though the server lists them last.
  return selectOf(returning, [{ ...row, sources: [...from, row], otherNames: [] }]);
}
