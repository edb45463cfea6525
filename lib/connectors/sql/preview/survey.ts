import { digestJson } from "@/lib/json/canonical";
import type { Change } from "./change";
import { keyOf } from "./dialect";
import type { Inspector } from "./inspector";
import type { Plan } from "./plan";
import { planInsertion } from "./plan-insertion";
import { planRowChange } from "./plan-row-change";
import type { Reached } from "./reach";
import { type Tally, tally, tallyRows } from "./row-set";

// The preview and the execution both measure a statement with this code, and the guard holds the digests.

export interface Survey {
  plan: Plan;
  /** The existing rows of the table that it changes. */
  touched: Tally;
  added: Tally;
}

const NO_ROWS: Tally = { count: 0, sum: "0" };

export function planChange(inspector: Inspector, change: Change): Promise<Plan> {
  return change.verb === "insert" ? planInsertion(inspector, change) : planRowChange(inspector, change);
}

export async function survey(
  inspector: Inspector,
  plan: Plan,
  salt: string,
  { lock = false } = {},
): Promise<Survey> {
  const {
    touched: [rows],
    added = 0,
  } = plan;
  return {
    plan,
    touched: rows ? await tallyRows(inspector, rows, salt, { lock }) : NO_ROWS,
    added:
      typeof added === "number"
        ? { ...NO_ROWS, count: added }
        : await tally(inspector, added.query, added.fields, salt),
  };
}

/** A trigger that has appeared since changes the effect too. */
export function digestOfRows({ plan: { table }, touched, added }: Survey): string {
  return digestJson([table.schema, table.table, keyOf(table), table.triggers, touched, added]);
}

export function digestOfReach(reached: Reached[]): string {
  const entries = reached
    .filter(({ tally }) => tally?.count !== 0)
    .map(({ table, action, tally }) =>
      digestJson([table.schema, table.table, table.triggers, action, tally]),
    );
  return digestJson(entries.sort());
}
