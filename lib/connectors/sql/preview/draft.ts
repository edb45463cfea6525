import { randomBytes } from "node:crypto";
import { wordToType } from "../../headlines";
import { ENFORCED, notEnforced, type RowCount, type SqlPreview } from "../../preview";
import type { Change } from "./change";
import { keyOf, type Table } from "./dialect";
import { type Inspector, orNothing } from "./inspector";
import { triggersOn } from "./plan";
import { followKeys, type Reached } from "./reach";
import type { OtherStatement } from "./read-statement";
import { Sampler } from "./samples";
import { countedSentence, reachClause, uncountedSentence } from "./sentences";
import { digestOfReach, digestOfRows, planChange, type Survey, survey } from "./survey";
import { Unpinned } from "./unpinned";

const COUNT_TABLE_WITHIN_MS = 1000;
const SALT_BYTES = 16;

/** Fills in the preview step by step, so that what is known by the time of a failure is kept. */
export async function fillIn(draft: SqlPreview, inspector: Inspector): Promise<void> {
  const { statement } = inspector;
  if (statement.verb === "other") return describeOther(draft, inspector, statement);

  draft.action = statement.verb;
  const [target, rival] = statement.targets;
  if (target && !rival) await describeTable(draft, inspector, await inspector.table(target.path));
  const plan = await planChange(inspector, statement);
  if (rival) await describeTable(draft, inspector, plan.table);

  const salt = randomBytes(SALT_BYTES).toString("hex");
  const surveyed = await survey(inspector, plan, salt);
  describeRows(draft, statement, surveyed);

  const reached: Reached[] = [];
  const isFollowed = await orNothing(followKeys(inspector, plan.touched, salt, reached).then(() => true));
  describeReach(draft, reached, Boolean(isFollowed));

  const { samples, madeFrom, notes } = await new Sampler(inspector, statement).sample(plan);
  draft.samples = samples;
  draft.madeFrom = madeFrom;
  draft.notes.push(...notes);

  if (plan.doubt) throw new Unpinned(plan.doubt);
  if (!isFollowed && plan.touched.length > 1) throw new Unpinned("Not all of its tables could be counted.");
  draft.guard = { salt, rows: digestOfRows(surveyed), ...(isFollowed && { reach: digestOfReach(reached) }) };
  draft.enforcement = ENFORCED;
}

async function describeOther(draft: SqlPreview, inspector: Inspector, statement: OtherStatement) {
  const { subject, dropsPart } = statement;
  if (dropsPart) draft.grave = wordToType(subject?.slice(-1) ?? [], "drop");
  if (subject) await describeTable(draft, inspector, await inspector.table(subject));
  else if (statement.cascades) draft.sentence += ", and whatever depends on that";
  draft.enforcement = notEnforced("Only a plain DELETE, UPDATE or INSERT has rows that can be pinned down.");
}

async function describeTable(draft: SqlPreview, inspector: Inspector, table: Table): Promise<void> {
  const { statement } = inspector;
  draft.target = { schema: table.schema, table: table.table };
  draft.key = keyOf(table);
  nameTriggers(draft, table, eventsOf(statement));
  const size = await sizeOf(inspector, table);
  if (size) draft.tableRows = size;
  draft.sentence = uncountedSentence(statement, table, size);
}

function eventsOf(statement: Change | OtherStatement): string[] {
  if (statement.verb === "other")
    return statement.word === "merge" ? ["insert", "update", "delete"] : [statement.word];
  if (statement.verb !== "insert") return [statement.verb];
  return ["insert", statement.onConflict === "replace" ? "delete" : (statement.onConflict ?? "")];
}

function nameTriggers(draft: SqlPreview, table: Table, events: string[]): void {
  for (const { kind, name } of triggersOn(table, events)) {
    const isNamed = draft.triggers.some((known) => known.name === name && known.table === table.table);
    if (!isNamed) draft.triggers.push({ kind, name, table: table.table });
  }
}

async function sizeOf(inspector: Inspector, table: Table): Promise<RowCount | undefined> {
  const count = `SELECT count(*) AS n FROM ${inspector.nameInSql(table)}`;
  const rows = table.kind === "table" && (await orNothing(inspector.rows(count, COUNT_TABLE_WITHIN_MS)));
  if (rows) return { count: Number(rows[0]?.n) };
  return table.estimatedRows ? { count: table.estimatedRows, estimated: true } : undefined;
}

function describeRows(draft: SqlPreview, change: Change, surveyed: Survey): void {
  const { plan, touched, added } = surveyed;
  const size = draft.tableRows;
  // Statistics lag, and a table cannot have fewer rows than were found in it.
  if (size) size.count = Math.max(size.count, touched.count);
  draft.action = plan.action;
  draft.rows = change.verb === "insert" ? added.count : touched.count;
  draft.sentence = countedSentence(change, surveyed, size);
  if (plan.table.hidesRows) draft.notes.push("Row-level security applies, and may spare some of these rows.");

  // Counting knows better than the text, which the parser may not have understood.
  const sparesRows = size && !size.estimated && touched.count < size.count;
  if (change.verb === "insert" || (change.where && sparesRows)) delete draft.grave;
  else if (touched.count > 1 && touched.count === size?.count)
    draft.grave = wordToType([plan.table.table], change.verb);
}

function describeReach(draft: SqlPreview, all: Reached[], isComplete: boolean): void {
  const reached = all.filter(({ tally }) => tally?.count !== 0);
  draft.reached = reached.map(({ table: { schema, table }, action, tally }) => ({
    schema,
    table,
    action,
    ...(tally && { rows: tally.count }),
  }));
  draft.sentence += reachClause(draft.reached);
  for (const { table, action } of reached)
    nameTriggers(draft, table, [action === "delete" ? "delete" : "update"]);
  if (!isComplete) {
    draft.notes.push("The rows reached through foreign keys could not all be counted, and are not enforced.");
  }
}
