import { Evidence } from "../detect/fields";
import { Container, settleByLooks } from "./container";
import { IN_CSV_QUOTES } from "./escapes";
import type { Field } from "./field";
import { type Reading, readProse } from "./prose";
import type { Steps } from "./steps";
import { type Cell, lineAt, type Row, rowAt } from "./table-rows";
import { editsFor } from "./text";

const DELIMITERS = ["|", "│", "\t", ",", ";"];
const LONGEST_HEADER = 16 * 1024;
/** `|---|:-:|`, `----+----`, `+----+`, `├────┼────┤` */
const RULE = /^[ |:+├┼┤╞╪╡└┴┘]{0,8}[-─═=]{1,}[ |:+\-─═=├┼┤╞╪╡└┴┘]*\r?$/;
const COLUMN_NAME = /^(?:[\p{L}_#?*`][^\s,;:]{0,63}(?: [^\s,;:]{1,32}){0,4})?$/u;
/** What clients print under the last row. */
const FOOTER = /^(?:\(\d+ rows?\)|\d+ rows? in set.*|```)\r?$/;
const NUMBER = /^-?\d+(?:\.\d+)?$/;
const NULL = /^(?:NULL|null|None|\\N)$/;

/** The table whose header is the line at `start`, if it is one: CSV, TSV, Markdown, or what a SQL client prints. */
export function tableAt(reading: Reading, start: number): Table | undefined {
  const { pass, field, text } = reading;
  const line = lineAt(text, start, LONGEST_HEADER);
  if (line === undefined || start + line.length + 1 >= text.length || line.trim() === "") return undefined;
  const delimiter = DELIMITERS.find((candidate) => line.includes(candidate));
  if (!delimiter && start > 0 && !field.sqlLevel) return undefined;

  // One column of CSV may be quoted, while one that a SQL client prints is not.
  const separator = delimiter ?? (field.sqlLevel ? "|" : "\t");
  const header = rowAt(text, start, separator, start + line.length);
  const names = header.cells.map(({ start, end }) =>
    text.slice(start, end).replace(/^[*`]+(.+?)[*`]+$/, "$1"),
  );
  const isRuled = RULE.test(lineAt(text, header.end, LONGEST_HEADER) ?? "");
  const isPrinted = isRuled && (field.sqlLevel !== undefined || delimiter === "|" || delimiter === "│");
  if (RULE.test(line) || (!isPrinted && !field.sqlLevel && !names.every((name) => COLUMN_NAME.test(name))))
    return undefined;

  const { sql } = pass.fields;
  const isOutput = (name: string) => Boolean(field.sqlLevel && sql?.named(name));
  const rowField = pass.fields.itemOf(field);
  const tellsSomething = (name: string) => {
    const { type, isWeak, isBareName, harmless } = pass.profile.meaningOf(name);
    const isDeclared =
      pass.profile.namesFields && pass.fields.member(rowField, name).claim?.basis === "declared";
    if (isOutput(name) || isDeclared) return true;
    if (!delimiter && isBareName) return !isRuled;
    if (!delimiter)
      return type !== undefined && type !== "secret" && !isWeak && !isRuled && !name.includes(" ");
    return COLUMN_NAME.test(name) && Boolean(type ?? isBareName ?? harmless);
  };
  const isAnswer =
    field.sqlLevel !== undefined &&
    (isRuled || (start === 0 && names.length === sql?.width && names.length > 1));
  if (!isAnswer && !names.some(tellsSomething)) return undefined;
  if (!isRuled && !isHeaderOfNextLine(text, header, delimiter, names.every(isOutput))) return undefined;
  return new Table(reading, start, header, names, separator);
}

function isHeaderOfNextLine(
  text: string,
  header: Row,
  delimiter: string | undefined,
  namesOutputs: boolean,
): boolean {
  // Two cells and no rule are more often a name and its value.
  if (delimiter === "|" && header.cells.length === 2 && !namesOutputs) return false;
  const start =
    header.end + (/^(?:\r?\n){0,4}/.exec(text.slice(header.end, header.end + 8))?.[0].length ?? 0);
  const width = rowAt(text, start, delimiter ?? "|", start + LONGEST_HEADER * 4).cells.length;
  return width === header.cells.length || (width > 2 && header.cells.length > 2);
}

class Table {
  readonly #reading: Reading;
  readonly #start: number;
  readonly #header: Row;
  readonly #delimiter: string;
  readonly #rows: Container;
  readonly #row: Container;
  readonly #columns: Field[];

  constructor(reading: Reading, start: number, header: Row, names: string[], delimiter: string) {
    const { pass, field, parent } = reading;
    this.#reading = reading;
    this.#start = start;
    this.#header = header;
    this.#delimiter = delimiter;
    this.#rows = new Container(pass, field, parent, true);
    this.#row = new Container(pass, pass.fields.itemOf(field), this.#rows, false);
    const columns = names.map((name) => this.#row.member(name));
    // Unlike the keys of an object, the columns of a table stay in their places.
    const siblings = { evidence: this.#row.evidence & ~Evidence.numberedKey, count: names.length };
    const settled = columns.map((column, position) => column.settle?.(siblings, position) ?? column);
    this.#columns = field.sqlLevel ? settled : settled.map((column) => settleByLooks(column));
  }

  /** Returns where the table ends. */
  *read(): Steps<number> {
    const { pass, text } = this.#reading;
    yield* readProse(this.#reading, this.#start, this.#header.end);
    let end = this.#header.end;
    for (let position = end; position < text.length; ) {
      const line = lineAt(text, position, LONGEST_HEADER);
      const row = rowAt(text, position, this.#delimiter, text.length);
      if (line === undefined || (line.trim() !== "" && !RULE.test(line))) {
        if (!this.#belongs(row, line, position > end)) break;
        this.#rows.item();
        for (const [index, cell] of row.cells.entries()) {
          yield* this.#readCell(this.#columnAt(index, row.cells.length), cell);
          if (pass.pace.isDueAfter(cell.end - cell.start + 16)) yield;
        }
        end = row.end;
      } else if (line.trim() !== "" && position === end) {
        end = row.end;
      } else if (this.#delimiter === "|" && this.#columns.length > 1) {
        break;
      }
      if (pass.pace.isDueAfter(16)) yield;
      position = row.end;
    }
    this.#rows.close();
    return end;
  }

  #belongs({ cells }: Row, line: string | undefined, followsGap: boolean): boolean {
    const width = this.#columns.length;
    if (line !== undefined && FOOTER.test(line)) return false;
    if (!followsGap) return cells.length > 1 || width === 1;
    // After a blank line another table may begin.
    const { pass, text } = this.#reading;
    const isName = ({ start, end }: Cell) =>
      pass.profile.meaningOf(text.slice(start, end)).type !== undefined;
    return cells.length === width && (width === 1 || !cells.some(isName));
  }

  /** A delimiter within a value shifts the cells after it, so each may belong to one of several columns. */
  #columnAt(index: number, width: number): Field {
    const columns = this.#columns;
    const extra = width - columns.length;
    if (extra <= 0) return columns[index] as Field;
    const candidates = columns.slice(Math.max(0, index - extra), index + 1);
    const claimed = candidates.find(({ claim }) => claim && claim.basis !== "possible")?.claim;
    return claimed ? this.#reading.pass.fields.derived(claimed.type, claimed.why) : this.#row.field;
  }

  *#readCell(column: Field, { start, end, isQuoted }: Cell): Steps {
    const { pass, text, edits } = this.#reading;
    const raw = text.slice(start, end);
    if (NULL.test(raw)) return;
    // An id or an amount is a number, as it would be in JSON. A phone is masked as text, to keep its shape.
    if (!column.claim && raw.length < 9 && NUMBER.test(raw) && pass.profile.lexicon.isEmpty) return;
    const escaping = isQuoted && raw.includes('""') ? IN_CSV_QUOTES : undefined;
    for (const edit of yield* editsFor(pass, column, this.#row, raw, escaping)) {
      edits.push({ ...edit, start: start + edit.start, end: start + edit.end });
    }
  }
}
