import type { Outcome } from "@/lib/gate/call";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";

const MOST_ROWS = 100;
const MOST_COLUMNS = 50;
const LONGEST_CELL = 500;
const LONGEST_TEXT = 100_000;

export interface ShownTable {
  columns: string[];
  /** Null is a null, or a field that the row lacks. */
  rows: (string | null)[][];
  totalRows: number;
  totalColumns: number;
}

/** An outcome as bounded text, which reaches a browser with every digit intact. */
export interface ShownOutcome extends Pick<Outcome, "id" | "status" | "code" | "message" | "approvalId"> {
  /** What a model would read. */
  text?: string;
  /** The whole result, or the source's own error. */
  json?: string;
  table?: ShownTable;
  /** What the source says of its rows, such as that it left some out. */
  notice?: string;
}

export function showOutcome({ id, status, code, message, approvalId, result, error }: Outcome): ShownOutcome {
  const whole = result ?? error;
  const data = result?.structuredContent;
  return {
    ...{ id, status, code, message, approvalId },
    text: Array.isArray(result?.content)
      ? cut(result.content.map(textOf).join("\n\n"), LONGEST_TEXT)
      : undefined,
    json: whole && cut(stringifyJson(whole, 2), LONGEST_TEXT),
    table: tableOf(data),
    notice:
      isJsonObject(data) && typeof data.notice === "string" ? cut(data.notice, LONGEST_CELL) : undefined,
  };
}

/** Images and other media are named, never drawn. */
export function textOf(block: Json): string {
  const { type, text, mimeType } = isJsonObject(block) ? block : ({} as JsonObject);
  return typeof text === "string"
    ? text
    : `[${[type, mimeType].filter((word) => typeof word === "string").join(", ")}]`;
}

/** Rows are a list of objects that is the data itself, or the only such list in it. */
export function tableOf(data: Json | undefined): ShownTable | undefined {
  const [rows, rival] = (isJsonObject(data) ? Object.values(data) : [data]).filter(isRows);
  if (!rows || rival) return undefined;

  const shown = rows.slice(0, MOST_ROWS);
  const names = [...new Set(shown.flatMap((row) => Object.keys(row)))];
  const columns = names.slice(0, MOST_COLUMNS);
  if (columns.length === 0) return undefined;
  return {
    columns: columns.map((name) => cut(name, LONGEST_CELL)),
    rows: shown.map((row) => columns.map((name) => cellOf(Object.hasOwn(row, name) ? row[name] : null))),
    totalRows: rows.length,
    totalColumns: names.length,
  };
}

export function isRows(value: Json | undefined): value is JsonObject[] {
  return Array.isArray(value) && value.length > 0 && value.every(isJsonObject);
}

function cellOf(value: Json = null): string | null {
  return value === null ? null : cut(typeof value === "string" ? value : stringifyJson(value), LONGEST_CELL);
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}… (${text.length - length} more characters)` : text;
}
