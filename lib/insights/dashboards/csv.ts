import type { Column, Sheet } from "./sheet";

/** Without it, Excel reads the file in the system's own encoding. */
const BYTE_ORDER_MARK = "\uFEFF";

/** A spreadsheet runs a cell that begins with one of these, in its wide form too, and after any space. */
const FORMULA = /^[\s\p{C}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;

const UNIT_NAMES: Partial<Record<Column["unit"], string>> = { ms: " (ms)", share: " (%)" };

export function toCsv({ heading, columns, rows }: Sheet): string {
  const head = [heading, ...columns.map(({ label, unit }) => label + (UNIT_NAMES[unit] ?? ""))].map(textCell);
  const body = rows.map(({ label, values }) => [
    textCell(label),
    ...columns.map(({ key, unit }) => numberCell(values[key] ?? null, unit)),
  ]);
  return BYTE_ORDER_MARK + [head, ...body].map((cells) => `${cells.join(",")}\r\n`).join("");
}

function textCell(text: string): string {
  // Where the list separator is a semicolon or a tab, a cell can also begin after one of those, or after a line's end.
  const parts = text.split(/(?<=[;\t\r\n])/).map((part) => (FORMULA.test(part) ? `'${part}` : part));
  return `"${parts.join("").replaceAll('"', '""')}"`;
}

function numberCell(value: number | null, unit: Column["unit"]): string {
  return value === null ? "" : String(Number((unit === "share" ? value * 100 : value).toFixed(3)));
}
