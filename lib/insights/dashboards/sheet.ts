// Browser code may import this file.

import type { Period } from "./calendar";
import type { Scope } from "./scope";

export type Unit = "count" | "change" | "decimal" | "share" | "ms";

type Filter = Record<string, string | undefined>;

export interface Column {
  key: string;
  label: string;
  unit: Unit;
  /** Narrows the list behind a row to this column's figure. */
  filter?: Filter;
  /** The key of the column that says how many cases the figure rests on. */
  sample?: string;
}

export interface Row {
  label: string;
  filter: Filter;
  values: Record<string, number | null>;
}

/** Figures in rows and columns. A chart, its table and its CSV file are all drawn from one. */
export interface Sheet {
  /** What the rows are, such as "Day". */
  heading: string;
  /** The list of the records behind its figures. */
  list: { path: string; filter: Filter };
  columns: Column[];
  rows: Row[];
}

/** The address of the records behind a whole sheet, or behind a row, a column or a cell of it. */
export function recordsBehind(
  { list }: Pick<Sheet, "list">,
  ...parts: ({ filter?: Filter } | undefined)[]
): string {
  return addressOf(list.path, Object.assign({}, list.filter, ...parts.map((part) => part?.filter)));
}

export function addressOf(path: string, filter: Filter): string {
  const given = Object.entries(filter).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function listOf(path: string, { filters: { agent, team }, since }: Scope): Sheet["list"] {
  return { path, filter: { agent, team, since: new Date(since).toISOString() } };
}

export function periodRow({ label, since, until }: Period, values: Row["values"]): Row {
  return {
    label,
    filter: { since: new Date(since).toISOString(), until: new Date(until).toISOString() },
    values,
  };
}

export function periodHeading({ range }: Scope): string {
  return range === "24h" ? "Hour" : "Day";
}
