import type { ReachedTable, RowCount } from "../../preview";
import { counted, listed, numeral } from "../../wording";
import type { Change } from "./change";
import type { Table } from "./dialect";
import type { OtherStatement } from "./read-statement";
import type { Survey } from "./survey";

const DEEDS = new Map([
  ["drop", "Drops the table"],
  ["truncate", "Deletes every row in"],
  ["alter", "Alters the table"],
  ["merge", "Merges rows into"],
  ["delete", "Deletes rows in"],
  ["update", "Updates rows in"],
  ["insert", "Inserts rows into"],
]);

const rowsIn = ({ count, estimated }: RowCount) => `${estimated ? "about " : ""}${counted(count, "row")}`;

/** For a statement whose rows have not been counted. */
export function uncountedSentence(statement: Change | OtherStatement, table: Table, size?: RowCount): string {
  const named = `${table.table}${size ? `, which has ${rowsIn(size)}` : ""}`;
  if (statement.verb === "other") {
    const deed = statement.dropsPart ? "Drops a part of the table" : DEEDS.get(statement.word);
    return `${deed} ${named}${statement.cascades ? ", and whatever depends on it" : ""}`;
  }
  if (statement.verb === "insert") {
    const overwrites = statement.onConflict === "update" || statement.onConflict === "replace";
    return `${overwrites ? "Inserts or overwrites rows in" : DEEDS.get("insert")} ${named}`;
  }
  const isEveryRow = !statement.where && !statement.limit && !statement.isJoined;
  return `${DEEDS.get(statement.verb)?.replace("rows", isEveryRow ? "every row" : "rows")} ${named}`;
}

export function countedSentence(change: Change, { plan, touched, added }: Survey, size?: RowCount): string {
  const { table } = plan.table;
  const share = size ? `${numeral(touched.count)} of ${rowsIn(size)}` : counted(touched.count, "row");
  if (change.verb !== "insert")
    return `${change.verb === "delete" ? "Deletes" : "Updates"} ${share} in ${table}`;

  const rows = counted(added.count, "row");
  if (plan.action === "upsert") return `Writes ${rows} to ${table}, overwriting ${share} already there`;
  return `Inserts ${change.onConflict === "skip" ? "up to " : ""}${rows} into ${table}`;
}

/** Continues a sentence with the rows that go or change beyond the first table. */
export function reachClause(reached: ReachedTable[]): string {
  const deleted = reached.filter(({ action }) => action === "delete");
  const changed = reached.filter(({ action }) => action !== "delete");
  const deeds = [deed("deletes", deleted), deed("changes", changed)].filter(Boolean);
  return deeds.length > 0 ? `, and also ${deeds.join(" and ")}` : "";
}

function deed(verb: string, reached: ReachedTable[]): string {
  if (reached.length === 0) return "";
  const total = reached.reduce((sum, { rows = Number.NaN }) => sum + rows, 0);
  const tables = listed([...new Set(reached.map(({ table }) => table))]);
  return `${verb} ${Number.isNaN(total) ? "an unknown number of rows" : counted(total, "row")} in ${tables}`;
}
