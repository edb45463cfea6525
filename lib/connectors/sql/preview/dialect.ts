import type { ReachedTable, TableName } from "../../preview";
import type { Lookup } from "../dialect";
import type { Grammar } from "./change";

export interface TableColumn {
  name: string;
  type: string;
  isGenerated: boolean;
  /** Left out of an INSERT, it gets NULL or a new number, and so collides with no row. */
  startsUnique: boolean;
  /** An INSERT without a list of columns leaves it out. */
  isHidden: boolean;
  isReadable: boolean;
}

export interface UniqueKey {
  name: string;
  columns: string[];
  isPrimary: boolean;
  /** Two rows collide exactly when these columns are equal. */
  isPlain: boolean;
}

export interface Trigger {
  kind: "trigger" | "rule";
  name: string;
  /** Of `insert`, `update`, `delete` and `truncate`. */
  events: string[];
  /** It runs before each row is written, and may change or skip it. */
  intercepts: boolean;
}

/** Reading a `view` runs code that cannot be checked, and reading an `untransactional` table blocks its writers. */
export type TableKind = "table" | "view" | "untransactional";

export interface Table extends TableName {
  kind: TableKind;
  columns: TableColumn[];
  uniqueKeys: UniqueKey[];
  triggers: Trigger[];
  estimatedRows?: number;
  /** Row-level security hides some of its rows from this role. */
  hidesRows: boolean;
  /** Other tables inherit from it, and its key does not hold across them. */
  hasHeirs: boolean;
}

/** A foreign key, seen from the table that it refers to. */
export interface Reference {
  child: TableName;
  columns: string[];
  parentColumns: string[];
  /** Missing where the change would be refused. */
  onDelete?: ReachedTable["action"];
  onUpdate?: ReachedTable["action"];
}

/** What previews need from each database server. */
export interface PreviewDialect extends Grammar {
  quote(name: string): string;
  /** Finds a table as a statement would. */
  table(lookup: Lookup, path: string[]): Promise<Table | undefined>;
  references(lookup: Lookup, table: TableName): Promise<Reference[]>;
  /** Those of these names, in lower case, that may be something other than an ordinary table. */
  unusualAmong(
    lookup: Lookup,
    names: string[],
    schemas: string[],
  ): Promise<{ name: string; kind: TableKind }[]>;
  /** SQL for a salted 60-bit hash of these values. */
  mark(values: string[], salt: string): string;
  /** SQL for the value as a column of this type would store it. */
  stored(value: string, type: string): string;
  /** SQL for a value of this type, cut to a length. */
  excerpt(value: string, type: string, length: number): string;
}

export const keyOf = (table: Table): string[] => table.uniqueKeys.find((key) => key.isPrimary)?.columns ?? [];

export const isSameTable = (a: TableName, b: TableName) => a.schema === b.schema && a.table === b.table;

/** MySQL ignores the letter case of columns. */
export function findColumn({ columns }: Table, name: string): TableColumn | undefined {
  const folded = name.toLowerCase();
  return (
    columns.find((each) => each.name === name) ?? columns.find((each) => each.name.toLowerCase() === folded)
  );
}
