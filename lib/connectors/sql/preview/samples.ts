import { stringifyJson } from "@/lib/json/stringify";
import type { Json, JsonObject } from "@/lib/json/value";
import type { SampleRow, SqlPreview } from "../../preview";
import { counted, listed, shortened } from "../../wording";
import { decodeJson } from "../values";
import type { Change, Insertion } from "./change";
import { keyOf, type Table, type TableColumn } from "./dialect";
import { type Inspector, orNothing } from "./inspector";
import type { Plan } from "./plan";
import { filledColumns, newRows } from "./plan-insertion";
import { columnsOf, fieldAt, type RowSet, selectList } from "./row-set";

const SAMPLE_ROWS = 5;
const SAMPLE_COLUMNS = 100;
const VALUE_LENGTH = 500;
/** A join finds some rows more than once. */
const JOINED_ROWS = 50;
const MOST_NAMES = 300;

/** A column, with the SQL of its value. */
type Cell = [column: TableColumn, value: string];

/** Fetches the first few rows, and notes what it could not work out. */
export class Sampler {
  readonly #inspector: Inspector;
  readonly #change: Change;
  /** The columns whose new value is not shown. */
  readonly #unknown = new Set<string>();
  readonly #madeFrom = new Map<string, string[]>();
  readonly #notes: string[] = [];

  constructor(inspector: Inspector, change: Change) {
    this.#inspector = inspector;
    this.#change = change;
  }

  async sample({
    table,
    touched: [rows],
    action,
  }: Plan): Promise<Pick<SqlPreview, "samples" | "madeFrom" | "notes">> {
    const change = this.#change;
    const existing = rows ? await orNothing(this.#existing(rows)) : [];
    const added = change.verb === "insert" ? await orNothing(this.#added(table, change)) : [];

    const notes = this.#notes;
    if (!existing || !added) notes.push("Sample rows could not be read.");
    if (this.#unknown.size > 0) {
      notes.push(
        `The new value of ${listed([...this.#unknown])} is only worked out when the statement runs.`,
      );
    }
    if (action === "upsert" && existing?.length) {
      notes.push(
        "The rows that would be overwritten are shown apart from the rows that the statement offers.",
      );
    }
    const madeFrom = Object.fromEntries(this.#madeFrom);
    return { samples: [...(existing ?? []), ...(added ?? [])], madeFrom, notes };
  }

  async #existing(rows: RowSet): Promise<SampleRow[]> {
    const { table, values = new Map<string, string | undefined>() } = rows;
    const key = keyOf(table);
    const shown = this.#first(
      table.columns,
      (column) => key.includes(column.name) || values.has(column.name),
    );
    const before = shown
      .filter(({ isReadable }) => isReadable)
      .map((column): Cell => [column, columnsOf(this.#inspector, rows, [column.name]).join()]);
    const assigned = shown.filter(({ name }) => values.has(name));
    const after = await this.#computable(assigned, (column) => this.#unlessChained(values.get(column.name)));

    const fetch = (cells: Cell[]) => {
      const limit = rows.mayRepeat ? JOINED_ROWS : SAMPLE_ROWS;
      return this.#inspector.rows(
        `SELECT * FROM (${rows.select(this.#list(cells))}) AS gatehouse_set LIMIT ${limit}`,
      );
    };
    const whole = await orNothing(fetch([...before, ...after]));
    if (!whole) for (const [{ name }] of after) this.#unknown.add(name);

    const samples = (whole ?? (await fetch(before))).map((row) => ({
      before: readRow(row, before, 0),
      ...(values.size > 0 && { after: whole ? readRow(row, after, before.length) : {} }),
    }));
    const distinct = new Map(samples.map((sample) => [stringifyJson(sample.before), sample]));
    const outcomes = new Set(samples.map((sample) => stringifyJson(sample)));
    if (rows.mayRepeat && outcomes.size > distinct.size) {
      this.#notes.push("The join gives some rows several new values, and the server may store any of them.");
    }
    return (rows.mayRepeat ? [...distinct.values()] : samples).slice(0, SAMPLE_ROWS);
  }

  async #added(table: Table, insertion: Insertion): Promise<SampleRow[]> {
    const { source, prefix } = insertion;
    const filled = filledColumns(table, insertion);
    const shown = this.#first(filled, () => false);
    if (typeof source === "string") {
      const selected = this.#inspector.selectedIn(source);
      for (const [at, column] of shown.entries()) this.#noteNames(column, selected[at] ?? "");
      const cells = shown.map(
        (column, at): Cell => [column, this.#inspector.dialect.stored(fieldAt(at), column.type)],
      );
      const rows = await this.#inspector.rows(
        `${newRows(insertion, filled, this.#list(cells))} LIMIT ${SAMPLE_ROWS}`,
      );
      return rows.map((row) => ({ after: readRow(row, cells, 0) }));
    }

    const samples: SampleRow[] = [];
    for (const values of source.slice(0, SAMPLE_ROWS)) {
      const cells = await this.#computable(shown, (column) => values[filled.indexOf(column)]);
      const [row = {}] = await this.#inspector.rows(`${prefix} SELECT ${this.#list(cells)}`);
      samples.push({ after: readRow(row, cells, 0) });
    }
    return samples;
  }

  #first(columns: TableColumn[], isWanted: (column: TableColumn) => boolean): TableColumn[] {
    const shown = columns.filter((column, at) => at < SAMPLE_COLUMNS || isWanted(column));
    if (shown.length < columns.length) {
      this.#notes.push(`The samples leave out ${counted(columns.length - shown.length, "column")}.`);
    }
    return shown;
  }

  /** The values that can be worked out without side effects, and will be the same at execution but for the time. */
  async #computable(
    columns: TableColumn[],
    sqlOf: (column: TableColumn) => string | undefined,
  ): Promise<Cell[]> {
    const cells: Cell[] = [];
    for (const column of columns) {
      const value = sqlOf(column);
      this.#noteNames(column, value ?? "");
      if (value && (await this.#isComputable(value)))
        cells.push([column, this.#inspector.dialect.stored(value, column.type)]);
      else this.#unknown.add(column.name);
    }
    return cells;
  }

  #noteNames({ name }: TableColumn, expression: string): void {
    const own = this.#inspector.namesIn(expression);
    const readsColumns = own.length > 0 || expression.includes("*");
    const behind = readsColumns ? this.#namesInInnerQueries() : [];
    const names = new Set([...(this.#madeFrom.get(name) ?? []), ...own, ...behind]);
    this.#madeFrom.set(name, [...names].slice(0, MOST_NAMES));
  }

  /** An inner query can pass a column on under another name, so a value may come from any that one names. */
  #namesInInnerQueries(): string[] {
    const change = this.#change;
    const query = change.verb !== "insert" ? `SELECT FROM ${change.from}` : change.source;
    const names = this.#inspector.namesIn(`${change.prefix} ${typeof query === "string" ? query : ""}`);
    const selects = names.filter((name) => name.toLowerCase() === "select");
    return change.prefix !== "" || selects.length > 1 ? names : [];
  }

  async #isComputable(value: string): Promise<boolean> {
    if (this.#inspector.variationOf(value).chance) return false;
    const check = this.#inspector.requireHarmless(`${this.#change.prefix} SELECT (${value})`);
    return Boolean(await orNothing(check.then(() => true)));
  }

  /** In MySQL an assignment sees the ones before it, which a SELECT cannot show. */
  #unlessChained(value: string | undefined): string | undefined {
    if (!value || this.#inspector.dialect.name !== "mysql") return value;
    const { assignments } = this.#change;
    const earlier = assignments.slice(
      0,
      assignments.findLastIndex((assignment) => assignment.value === value),
    );
    const names = this.#inspector.namesIn(value);
    return earlier.some(({ column }) => names.includes(column.toLowerCase())) ? undefined : value;
  }

  #list(cells: Cell[]): string {
    const { dialect } = this.#inspector;
    return selectList(cells.map(([{ type }, value]) => dialect.excerpt(value, type, VALUE_LENGTH + 1)));
  }
}

function readRow(row: JsonObject, cells: Cell[], offset: number): JsonObject {
  return Object.fromEntries(
    cells.map(([column], at) => [column.name, readValue(row[fieldAt(offset + at)], column)]),
  );
}

function readValue(value: Json | undefined, { type }: TableColumn): Json {
  if (typeof value !== "string") return value ?? null;
  if (value.length > VALUE_LENGTH) return shortened(value, VALUE_LENGTH);
  return /^jsonb?$/.test(type) ? decodeJson(value) : value;
}
