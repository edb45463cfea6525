import { matchAt } from "../detect/patterns";
import { Container, settleByLooks } from "./container";
import { IN_HTML } from "./escapes";
import type { Field } from "./field";
import { type Reading, readProse } from "./prose";
import { STEP, type Steps } from "./steps";
import { editsFor } from "./text";

const TAG = /<(\/?table|t[rdh])\b([^<>]{0,2000})>/iy;
const CELL_END = /<\/?(?:table|t[rdh])\b/i;
const TAG_OR_TEXT = /<[^<>]*>|&nbsp;|((?:(?!&nbsp;)[^<\s])(?:[^<]*[^<\s])?)/g;
const COLUMN_SPAN = /colspan=["']?(\d{1,2})/i;
const LONGEST_NAME = 80;
const MOST_COLUMNS = 2000;
const DEEPEST = 16;

interface Table {
  rows: Container;
  /** Set once the header has been read. */
  columns?: Field[];
  /** The current row's cells so far, one for each column that they span. */
  cells: { name: string; isHeading: boolean }[];
}

/** Follows the HTML tables of one text, tag by tag, and masks the cells that a heading gives away. */
export class HtmlTables {
  readonly #reading: Reading;
  readonly #open: Table[] = [];

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  /** Reads the tag at `position`. Returns where unread text starts: `unread`, unless a cell was masked. */
  *read(position: number, unread: number): Steps<number> {
    const { text } = this.#reading;
    const [whole, written, attributes = ""] = matchAt(TAG, text, position) ?? [];
    const tag = written?.toLowerCase();
    if (!whole || tag === "/table") {
      if (whole) this.#open.pop()?.rows.close();
      return unread;
    }
    const table = (tag !== "table" && this.#open.at(-1)) || this.#begin();
    if (tag === "tr") this.#endRow(table);
    if (tag !== "td" && tag !== "th") return unread;

    const start = position + whole.length;
    const rest = text.slice(start, start + STEP);
    const length = rest.search(CELL_END);
    const content = length === -1 ? rest : rest.slice(0, length);
    const column = table.columns?.[table.cells.length] ?? this.#labelBefore(table);
    const cell = { name: nameIn(content), isHeading: tag === "th" };
    const span = Number(COLUMN_SPAN.exec(attributes)?.[1] ?? 1);
    if (table.cells.length < MOST_COLUMNS) table.cells.push(...Array(span).fill(cell));
    if (this.#reading.pass.pace.isDueAfter(content.length)) yield;
    if (!column?.claim || (cell.isHeading && this.#isFieldName(cell.name))) return unread;
    return yield* this.#readCell(table, column, start, content, unread);
  }

  #begin(): Table {
    const { pass, field, parent } = this.#reading;
    const table = { rows: new Container(pass, field, parent, true), cells: [] };
    if (this.#open.push(table) > DEEPEST) this.#open.shift();
    return table;
  }

  /** A header is a row of headings, or the first row of plain cells that names a field. */
  #endRow(table: Table): void {
    const { cells } = table;
    table.cells = [];
    table.rows.item();
    const fields = cells.filter(({ name }) => this.#isFieldName(name));
    const isLabelAndValue = cells.length === 2 && fields.length === 1 && fields[0] === cells[0];
    const isHeader =
      cells.every(({ isHeading }) => isHeading) ||
      (!table.columns && !isLabelAndValue && !cells.some(({ name }) => /^[\d+(]/.test(name)));
    if (isHeader && fields.length > 0) table.columns = this.#fieldsNamed(table, cells);
  }

  /** In a table with one field to a row, the first cell names the second. */
  #labelBefore(table: Table): Field | undefined {
    const [label, second] = table.cells;
    return label && !second ? this.#fieldsNamed(table, [label])[0] : undefined;
  }

  #fieldsNamed({ rows }: Table, cells: Table["cells"]): Field[] {
    const { pass, field } = this.#reading;
    const row = new Container(pass, pass.fields.itemOf(field), rows, false);
    const columns = cells.map(({ name }) => row.member(name));
    return columns.map((column) => settleByLooks(column, row.evidence));
  }

  #isFieldName(name: string): boolean {
    const { profile, fields } = this.#reading.pass;
    const { type, isBareName } = profile.meaningOf(name);
    return Boolean(type ?? isBareName) || (profile.namesFields && fields.named(name).claim !== undefined);
  }

  /** Each text between the cell's own tags is a value. */
  *#readCell({ rows }: Table, column: Field, start: number, content: string, unread: number): Steps<number> {
    const { pass, edits } = this.#reading;
    let position = unread;
    for (const { index, 1: value } of content.matchAll(TAG_OR_TEXT)) {
      if (!value || this.#isFieldName(value)) continue;
      const at = start + index;
      yield* readProse(this.#reading, position, at);
      for (const edit of yield* editsFor(pass, column, rows, value, IN_HTML))
        edits.push({ ...edit, start: at + edit.start, end: at + edit.end });
      position = at + value.length;
    }
    return position;
  }
}

function nameIn(content: string): string {
  const name = content.replace(/<[^<>]*>|&nbsp;/g, " ").trim();
  return name.length > LONGEST_NAME ? "" : name.replace(/:$/, "");
}
