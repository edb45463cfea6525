import { keyOf, type Table } from "./dialect";
import type { Inspector } from "./inspector";

/** Existing rows that a statement would change, as a query. */
export interface RowSet {
  table: Table;
  /** The columns that are set, unless the rows are deleted. */
  change: "delete" | string[];
  /** For the rows of an UPDATE, the expression that each of those columns gets, where it has one. */
  values?: Map<string, string | undefined>;
  /** What qualifies the table's columns within the query. */
  qualifier: string;
  /** A join may find a row more than once. */
  mayRepeat: boolean;
  /** The query, given what follows its SELECT. */
  select(list: string): string;
}

/** Identifies a set of rows whatever their order, in a size that does not grow with their number. */
export interface Tally {
  count: number;
  /** Of each row's mark. The marks are salted, so nobody can choose other rows that add up alike. */
  sum: string;
}

/** The name of a selected value, which no column in an ORDER BY can be mistaken for. */
export const fieldAt = (position: number) => `gatehouse_${position}`;

export const selectList = (values: string[]) =>
  values.map((value, position) => `${value} AS ${fieldAt(position)}`).join(", ") || "1";

export const fieldsFor = (values: unknown[]) => values.map((_, position) => fieldAt(position));

export function columnsOf(
  { dialect }: Inspector,
  { qualifier }: { qualifier: string },
  names: string[],
): string[] {
  return names.map((name) => `${qualifier}.${dialect.quote(name)}`);
}

/** The rows of a table that meet a condition on `ROW`. */
export const ROW = "gatehouse_row";

export function rowsWhere(
  inspector: Inspector,
  table: Table,
  change: RowSet["change"],
  condition: string,
): RowSet {
  const select = (list: string) =>
    `SELECT ${list} FROM ${inspector.nameInSql(table)} AS ${ROW} WHERE ${condition}`;
  return { table, change, qualifier: ROW, mayRepeat: false, select };
}

/** A table of these columns of the rows, for a FROM. */
export function derive(inspector: Inspector, rows: RowSet, columns: string[]): string {
  return `(${rows.select(selectList(columnsOf(inspector, rows, columns)))}) AS gatehouse_set`;
}

/** The condition that `ROW` has, in its `columns`, what one of the rows has in `theirs`. */
export function isAmong(inspector: Inspector, columns: string[], rows: RowSet, theirs: string[]): string {
  const own = columnsOf(inspector, { qualifier: ROW }, columns);
  return `(${own.join(", ")}) IN (SELECT ${fieldsFor(theirs).join(", ")} FROM ${derive(inspector, rows, theirs)})`;
}

export function tallyRows(
  inspector: Inspector,
  rows: RowSet,
  salt: string,
  { lock = false } = {},
): Promise<Tally> {
  const key = columnsOf(inspector, rows, keyOf(rows.table));
  const query = rows.select(`${rows.mayRepeat ? "DISTINCT " : ""}${selectList(key)}`);
  return tally(inspector, lock ? `${query} FOR UPDATE` : query, fieldsFor(key), salt);
}

/** Without fields to tell the rows apart, only their number counts. */
export async function tally(
  inspector: Inspector,
  query: string,
  fields: string[],
  salt: string,
): Promise<Tally> {
  const mark = fields.length > 0 ? inspector.dialect.mark(fields, salt) : "0";
  const [row] = await inspector.rows(
    `SELECT count(*) AS n, sum(${mark}) AS total FROM (${query}) AS gatehouse_set`,
  );
  return { count: Number(row?.n), sum: String(row?.total ?? 0) };
}
