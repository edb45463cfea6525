import type { Insertion } from "./change";
import { keyOf, type Table, type TableColumn, type UniqueKey } from "./dialect";
import type { Inspector } from "./inspector";
import {
  BY_CHANCE,
  BY_PLAN,
  columnNamed,
  doubtAboutTable,
  ordinaryTable,
  type Plan,
  triggersOn,
} from "./plan";
import { columnsOf, fieldAt, fieldsFor, ROW, rowsWhere } from "./row-set";
import { Unpinned, unknownForm } from "./unpinned";

export async function planInsertion(inspector: Inspector, insertion: Insertion): Promise<Plan> {
  const {
    prefix,
    source,
    onConflict,
    targets: [target],
  } = insertion;
  if (!target) throw unknownForm();
  const table = await ordinaryTable(inspector, target);
  const columns = filledColumns(table, insertion);
  const isQuery = typeof source === "string";
  await inspector.requireHarmless(isQuery ? newRows(insertion, columns, "*") : `${prefix} SELECT 1`);

  const overwrites = onConflict === "update" || onConflict === "replace";
  const collision = overwrites ? await collisionOf(inspector, insertion, table) : "";
  const assigned = insertion.assignments.map(({ column }) => columnNamed(table, column).name);
  const { chance, plan, clock } = inspector.variationOf(`${prefix} ${isQuery ? source : ""} ${collision}`);

  // Values that hold the time will differ at execution, so then only a key can tell the rows apart.
  const keyPositions = keyOf(table).map((name) => columns.findIndex((column) => column.name === name));
  const hasKey = !keyPositions.includes(-1);
  const fields = hasKey ? keyPositions.map(fieldAt) : fieldsFor(columns);
  const doubts = [
    doubtAboutTable(table, target, overwrites ? ["insert", "update"] : ["insert"]),
    chance && BY_CHANCE,
    plan && BY_PLAN,
    clock && isQuery && !hasKey && "Its new rows have no key yet, and their values depend on the time.",
    overwrites &&
      triggersOn(table, ["insert"]).some(({ intercepts }) => intercepts) &&
      "A trigger may change the new rows, and with them the rows that they overwrite.",
  ];

  return {
    action: overwrites ? "upsert" : "insert",
    table,
    touched: collision
      ? [rowsWhere(inspector, table, onConflict === "replace" ? "delete" : assigned, collision)]
      : [],
    added: isQuery ? { query: newRows(insertion, columns, "*"), fields } : source.length,
    doubt: doubts.find(Boolean) || (await inspector.doubtAbout(insertion.sideExpressions)),
    execution: () => ({ sql: inspector.template.text, marks: "none" }),
  };
}

/** The columns that the statement gives values for, in its order. */
export function filledColumns(table: Table, { columns, source }: Insertion): TableColumn[] {
  if (columns) return columns.map((name) => columnNamed(table, name));
  const all = table.columns.filter(({ isHidden }) => !isHidden);
  return typeof source === "string" ? all : all.slice(0, source[0]?.length);
}

/** Selects from the rows of an `INSERT … SELECT`, whose fields are named by position. */
export function newRows({ prefix, source }: Insertion, columns: TableColumn[], list: string): string {
  const query = prefix ? `${prefix} SELECT * FROM (${source}) AS gatehouse_query` : source;
  return `WITH gatehouse_new (${fieldsFor(columns).join(", ")}) AS (${query}) SELECT ${list} FROM gatehouse_new`;
}

/** A number, a simple string or a parameter. The parser is spared these, of which there may be many thousands. */
const LITERAL = /^(-?[\d.]+|'[^'\\]*'|\?\0\d+\0)$/;

const unknownCollisions = () => new Unpinned("Gatehouse cannot tell which existing rows it would overwrite.");

/** The condition that `ROW` would be overwritten. Empty if no row can be. */
async function collisionOf(inspector: Inspector, insertion: Insertion, table: Table): Promise<string> {
  const keys = table.uniqueKeys.filter((key) => isArbiter(key, insertion));
  if (insertion.arbiter && keys.length === 0) throw unknownCollisions();

  const { source, prefix } = insertion;
  if (typeof source !== "string") {
    if (prefix) throw unknownCollisions();
    const filled = filledColumns(table, insertion);
    const isInKey = filled.map(({ name }) => keys.some(({ columns }) => columns.includes(name)));
    const computed = source.flatMap((row) =>
      row.filter((value, at) => isInKey[at] && value && !LITERAL.test(value)),
    );
    if (computed.length > 0) await inspector.requireHarmless(`SELECT ${[...new Set(computed)].join(", ")}`);
  }
  const conditions = keys.map((key) => collisionOn(inspector, insertion, table, key));
  return conditions.filter(Boolean).join(" OR ");
}

function isArbiter({ name, columns }: UniqueKey, { arbiter }: Insertion): boolean {
  if (!arbiter || arbiter.constraint === name) return true;
  return (
    columns.length === arbiter.columns.length && columns.every((column) => arbiter.columns.includes(column))
  );
}

function collisionOn(inspector: Inspector, insertion: Insertion, table: Table, key: UniqueKey): string {
  if (!key.isPlain) throw unknownCollisions();
  const filled = filledColumns(table, insertion);
  const members = key.columns.map((name) => columnNamed(table, name));
  const own = columnsOf(inspector, { qualifier: ROW }, key.columns).join(", ");

  /** One new row's values for the key, or nothing if it cannot collide. */
  function keyIn(row: (string | undefined)[]): string[] {
    const values = members.map((column) => row[filled.indexOf(column)]);
    if (members.some((column, at) => values[at] === undefined && column.startsUnique)) return [];
    if (values.includes(undefined)) throw unknownCollisions();
    return [members.map(({ type }, at) => inspector.dialect.stored(values[at] as string, type)).join(", ")];
  }

  const { source } = insertion;
  const candidates =
    typeof source === "string"
      ? keyIn(fieldsFor(filled)).map(
          (list) => `SELECT * FROM (${newRows(insertion, filled, list)}) AS gatehouse_set`,
        )
      : source.flatMap(keyIn).map((list) => `(${list})`);
  return candidates.length > 0 ? `(${own}) IN (${candidates.join(", ")})` : "";
}
