import type { Assignment, RowChange, TableReference } from "./change";
import { findColumn, keyOf, type Table } from "./dialect";
import type { Inspector } from "./inspector";
import {
  BY_CHANCE,
  BY_PLAN,
  columnNamed,
  doubtAboutTable,
  type Marks,
  ordinaryTable,
  type Plan,
  triggersOn,
} from "./plan";
import { columnsOf, type RowSet } from "./row-set";
import { Unpinned, unknownForm } from "./unpinned";

interface Written {
  target: TableReference;
  table: Table;
}

export async function planRowChange(inspector: Inspector, change: RowChange): Promise<Plan> {
  const { verb, prefix, from, where, order, limit, head, returning } = change;
  const written = await writtenBy(inspector, change);
  const [first] = written;
  if (!first) throw unknownForm();

  const choice = `${prefix} SELECT 1 FROM ${from}${clause("WHERE", where)}${clause("ORDER BY", order)}`;
  await inspector.requireHarmless(choice + clause("LIMIT", limit));
  const { table, target } = first;
  const key = columnsOf(inspector, target, keyOf(table));
  // With the key to break ties, LIMIT takes the same rows every time.
  const ending = limit && `${clause("ORDER BY", [order, ...key].filter(Boolean).join(", "))} LIMIT ${limit}`;
  const touched = written.map((each) => rowSetOf(inspector, change, each, ending));

  const { chance, plan } = inspector.variationOf(choice);
  const marks =
    inspector.dialect.name === "postgres" ? marksOf(table, change, { variesByPlan: plan }) : "none";
  const doubts = [
    ...written.map((each) => doubtAboutTable(each.table, each.target, [verb])),
    chance && BY_CHANCE,
    plan && marks !== "exact" && BY_PLAN,
  ];

  return {
    action: verb,
    table,
    touched,
    doubt: doubts.find(Boolean) || (await inspector.doubtAbout(change.sideExpressions)),
    execution(salt) {
      const returned = [returning, marks !== "none" && inspector.dialect.mark(key, salt)]
        .filter(Boolean)
        .join(", ");
      return {
        sql: head + (ending || clause("ORDER BY", order)) + clause("RETURNING", returned),
        marks,
      };
    },
  };
}

const clause = (keyword: string, text: string) => text && ` ${keyword} ${text}`;

async function writtenBy(inspector: Inspector, change: RowChange): Promise<Written[]> {
  const named: Written[] = [];
  for (const target of change.targets) named.push({ target, table: await ordinaryTable(inspector, target) });
  if (change.verb === "delete") return named;

  const hasOwner = (assignment: Assignment) => named.some((each) => belongsTo(assignment, each));
  if (!change.assignments.every(hasOwner))
    throw new Unpinned("It sets a column that its table does not have.");
  return named.filter((each) => change.assignments.some((assignment) => belongsTo(assignment, each)));
}

function belongsTo({ owner, column }: Assignment, { target, table }: Written): boolean {
  return (owner ?? target.alias) === target.alias && findColumn(table, column) !== undefined;
}

/** Where the server is free to choose the rows, nothing less than all of the approved ones proves that it chose those. */
function marksOf(table: Table, change: RowChange, { variesByPlan }: { variesByPlan: boolean }): Marks {
  if (changesKey(table, change)) return "new keys";
  const maySpareRows =
    table.hidesRows || triggersOn(table, [change.verb]).some(({ intercepts }) => intercepts);
  return maySpareRows && !variesByPlan ? "unspared" : "exact";
}

function changesKey(table: Table, { verb, assignments }: RowChange): boolean {
  const assigned = assignments.map(({ column }) => findColumn(table, column)?.name);
  return (
    verb === "update" &&
    keyOf(table).some((name) => assigned.includes(name) || columnNamed(table, name).isGenerated)
  );
}

function rowSetOf(inspector: Inspector, change: RowChange, written: Written, ending: string): RowSet {
  const { prefix, from, where, isJoined } = change;
  const { target, table } = written;
  const [keyColumn] = columnsOf(inspector, target, keyOf(table));
  if (isJoined && !keyColumn) throw new Unpinned(`The table ${table.table} has no primary key.`);

  // An outer join also finds rows that have nothing of this table.
  const conditions = [where && `(${where})`, isJoined && `${keyColumn} IS NOT NULL`].filter(Boolean);
  const own = change.assignments.filter((assignment) => belongsTo(assignment, written));
  const values = new Map(own.map(({ column, value }) => [columnNamed(table, column).name, value]));
  return {
    table,
    change: change.verb === "delete" ? "delete" : [...values.keys()],
    values,
    qualifier: target.qualifier,
    mayRepeat: isJoined,
    select: (list) =>
      `${prefix} SELECT ${list} FROM ${from}${clause("WHERE", conditions.join(" AND "))}${ending}`,
  };
}
