import type { SqlPreview } from "../../preview";
import type { TableReference } from "./change";
import { findColumn, keyOf, type Table, type TableColumn } from "./dialect";
import { type Inspector, unusualTable } from "./inspector";
import type { RowSet } from "./row-set";
import { Unpinned } from "./unpinned";

/** How to find what a statement would touch, and how to run it so that this can be checked. */
export interface Plan {
  action: Exclude<SqlPreview["action"], "other">;
  table: Table;
  /** Existing rows that it changes. The first are of `table`; more come only from MySQL's joined forms. */
  touched: RowSet[];
  /** The new rows: how many, or a query for them with the fields that tell them apart. */
  added?: number | { query: string; fields: string[] };
  /** Why the rows can be shown but not enforced. */
  doubt?: string;
  /** The statement to run under a guard. */
  execution(salt: string): { sql: string; marks: Marks };
}

/**
 * What the last column of the rows that a statement returns says of those that it touched: there is no such column,
 * or it marks their new keys, or the rows that no trigger or row policy spared, or exactly the approved rows.
 */
export type Marks = "none" | "new keys" | "unspared" | "exact";

export const BY_CHANCE = "It chooses its rows by chance or by the moment, so they differ on each run.";
export const BY_PLAN = "It has a LIMIT, a window or the like, whose rows the server is free to choose anew.";

export async function ordinaryTable(inspector: Inspector, { path }: TableReference): Promise<Table> {
  const table = await inspector.table(path);
  if (table.kind !== "table") throw unusualTable(table.table, table.kind);
  return table;
}

export function columnNamed(table: Table, name: string): TableColumn {
  const column = findColumn(table, name);
  if (!column) throw new Unpinned(`The table ${table.table} has no column ${name}.`);
  return column;
}

export const triggersOn = (table: Table, events: string[]) =>
  table.triggers.filter((trigger) => trigger.events.some((event) => events.includes(event)));

export function doubtAboutTable(
  table: Table,
  { isOnly }: TableReference,
  events: string[],
): string | undefined {
  if (keyOf(table).length === 0) return `The table ${table.table} has no primary key.`;
  if (table.hasHeirs && !isOnly)
    return `Other tables inherit from ${table.table}, and do not share its primary key.`;
  const rule = triggersOn(table, events).find(({ kind }) => kind === "rule");
  return rule && `The rule ${rule.name} rewrites the statement.`;
}
