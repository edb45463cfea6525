import type { ReachedTable } from "../../preview";
import { isSameTable, keyOf, type Reference, type Table } from "./dialect";
import type { Inspector } from "./inspector";
import {
  columnsOf,
  derive,
  fieldAt,
  isAmong,
  ROW,
  type RowSet,
  rowsWhere,
  type Tally,
  tallyRows,
} from "./row-set";
import { Unpinned } from "./unpinned";

const MAX_STEPS = 60;
/** MySQL's own limit. */
const MAX_DEPTH = 15;

/** The rows of one table that change in one way, by however many paths. */
export interface Reached {
  table: Table;
  action: ReachedTable["action"];
  /** Missing until they have been counted. */
  tally?: Tally;
}

interface Path {
  rows: RowSet;
  action: Reached["action"];
  /** What `rows` meet. */
  condition: string;
  depth: number;
}

/**
 * Follows foreign keys from the rows that a statement touches for as long as they lead to rows, and counts the
 * statement's further tables with them. It fills `found` as it goes, so that a failure still leaves the names.
 */
export async function followKeys(inspector: Inspector, touched: RowSet[], salt: string, found: Reached[]) {
  const [root, ...others] = touched;
  if (!root) return;
  const paths = others.map((rows): Path => {
    const key = keyOf(rows.table);
    const action = rows.change === "delete" ? "delete" : "update";
    return { rows, action, condition: isAmong(inspector, key, rows, key), depth: 0 };
  });
  paths.push(...(await pathsFrom(inspector, root, { root, depth: 1 })));

  const conditions = new Map<Reached, string[]>();
  const entryFor = ({ rows: { table }, action }: Path) =>
    found.find((entry) => entry.action === action && isSameTable(entry.table, table)) ??
    (found[found.push({ table, action }) - 1] as Reached);
  for (const path of paths) entryFor(path);

  // The list grows while it is walked.
  for (const [step, path] of paths.entries()) {
    const { rows, condition, depth } = path;
    const entry = entryFor(path);
    entry.tally = undefined;
    if (step >= MAX_STEPS || depth > MAX_DEPTH) throw new Unpinned("The foreign keys lead too far.");
    if (rows.table.hidesRows) throw new Unpinned("Row-level security hides some of the rows.");

    const own = await tallyRows(inspector, rows, salt);
    const all = [...(conditions.get(entry) ?? []), ...(own.count > 0 ? [`(${condition})`] : [])];
    const together = rowsWhere(inspector, rows.table, rows.change, all.join(" OR "));
    entry.tally = conditions.get(entry)?.length ? await tallyRows(inspector, together, salt) : own;
    conditions.set(entry, all);
    if (own.count > 0) paths.push(...(await pathsFrom(inspector, rows, { root, depth: depth + 1 })));
  }
}

async function pathsFrom(
  inspector: Inspector,
  parent: RowSet,
  { root, depth }: { root: RowSet; depth: number },
): Promise<Path[]> {
  const paths: Path[] = [];
  for (const reference of await inspector.references(parent.table)) {
    const action = actionOf(reference, parent.change);
    if (!action) continue;

    const { child, columns, parentColumns } = reference;
    const table = await inspector.table([child.schema, child.table]);
    const isCountedAlready = root.change === "delete" && isSameTable(table, root.table);
    const condition =
      isAmong(inspector, columns, parent, parentColumns) +
      (isCountedAlready ? unlessAmong(inspector, root) : "");
    const rows = rowsWhere(inspector, table, action === "delete" ? "delete" : columns, condition);
    paths.push({ rows, action, condition, depth });
  }
  return paths;
}

function actionOf({ onDelete, onUpdate, parentColumns }: Reference, change: RowSet["change"]) {
  if (change === "delete") return onDelete;
  return parentColumns.some((column) => change.includes(column)) ? onUpdate : undefined;
}

function unlessAmong(inspector: Inspector, rows: RowSet): string {
  const key = keyOf(rows.table);
  if (key.length === 0) return "";
  const matches = columnsOf(inspector, { qualifier: ROW }, key).map(
    (column, at) => `${column} = ${fieldAt(at)}`,
  );
  return ` AND NOT EXISTS (SELECT 1 FROM ${derive(inspector, rows, key)} WHERE ${matches.join(" AND ")})`;
}
