import type { SourceColumn } from "../lineage";

/** Source columns, each once. */
export type Flow = Map<string, SourceColumn>;

export interface Value {
  flow: Flow;
  isPlain: boolean;
}

export interface Column extends Value {
  name?: string;
  /** The database makes its name up, and may choose another. */
  isGuess?: boolean;
}

/** What is known of a table or a query's result without asking the database. */
export interface Relation {
  columns: Column[];
  /** How many of the columns, from the first, are known to be at their position. */
  placed: number;
  /** Tables whose columns it also has, under their own names. A table that it has twice is here twice. */
  tables: string[];
  /** What a column can hold under a name that is not known. */
  rest: Flow;
  /** Its columns are `columns`, in that order, and no others. */
  isExact: boolean;
}

export const emptyRelation = (): Relation => ({
  columns: [],
  placed: 0,
  tables: [],
  rest: new Map(),
  isExact: true,
});

export const openRelation = (parts: Partial<Relation>): Relation => ({
  ...emptyRelation(),
  isExact: false,
  ...parts,
});

export function flowOf(column: string, table?: string): Flow {
  const source = { column: column.toLowerCase(), ...(table !== undefined && { table: table.toLowerCase() }) };
  return new Map([[`${source.table}\0${source.column}`, source]]);
}

export const isSameName = (a: string | undefined, b: string) => a?.toLowerCase() === b.toLowerCase();

/** By name in lower case. */
export type ColumnsByName = Map<string, Column[]>;

export function addByName(byName: ColumnsByName, column: Column): void {
  const key = column.name?.toLowerCase();
  if (key === undefined) return;
  if (!byName.has(key)) byName.set(key, []);
  byName.get(key)?.push(column);
}

type Index = { byName: ColumnsByName; guessed: Column[] };

/** Thrown when a statement cannot be followed, or not within its steps. */
export class Untraceable extends Error {}

/** Operations on relations. They count their steps, so that no statement takes more than its share of time. */
export class Relations {
  readonly #indexes = new WeakMap<Column[], Index>();
  #stepsLeft: number;

  constructor(steps: number) {
    this.#stepsLeft = steps;
  }

  spend(steps: number): void {
    this.#stepsLeft -= steps + 1;
    if (this.#stepsLeft < 0) throw new Untraceable();
  }

  merge(flows: Flow[]): Flow {
    const merged: Flow = new Map();
    for (const flow of flows) {
      this.spend(flow.size);
      for (const [key, source] of flow) merged.set(key, source);
    }
    return merged;
  }

  either(values: Value[]): Value {
    return {
      flow: this.merge(values.map(({ flow }) => flow)),
      isPlain: values.every(({ isPlain }) => isPlain),
    };
  }

  /** All that the columns from a position on can hold. */
  everything({ columns, tables, rest }: Relation, start = 0): Flow {
    const named = columns.slice(start).map(({ flow }) => flow);
    return this.merge([...named, ...tables.map((table) => flowOf("*", table)), rest]);
  }

  named({ columns, tables, rest }: Relation, name: string): Value {
    const { byName, guessed } = this.#indexOf(columns);
    return this.either([
      ...(byName.get(name.toLowerCase()) ?? []),
      ...(isOrdinary(name) ? [] : guessed),
      ...tables.map((table) => ({ flow: flowOf(name, table), isPlain: true })),
      { flow: rest, isPlain: rest.size === 0 },
    ]);
  }

  #indexOf(columns: Column[]): Index {
    const known = this.#indexes.get(columns);
    if (known) return known;
    this.spend(columns.length);
    const index: Index = { byName: new Map(), guessed: columns.filter(({ isGuess }) => isGuess) };
    for (const column of columns) addByName(index.byName, column);
    this.#indexes.set(columns, index);
    return index;
  }

  at(relation: Relation, position: number): Value {
    const placed = position < relation.placed ? relation.columns[position] : undefined;
    return placed ?? { flow: this.everything(relation, relation.placed), isPlain: false };
  }

  sideBySide(parts: Relation[]): Relation {
    const whole = emptyRelation();
    for (const { columns, placed, tables, isExact } of parts) {
      this.spend(columns.length + tables.length);
      if (whole.isExact) whole.placed += placed;
      whole.isExact &&= isExact;
      for (const column of columns) whole.columns.push(column);
      for (const table of tables) whole.tables.push(table);
    }
    return { ...whole, rest: this.merge(parts.map(({ rest }) => rest)) };
  }

  /** As by `AS t(a, b)`. A column that may or may not be among those renamed is found under both names. */
  renamed(relation: Relation, names: string[]): Relation {
    if (names.length === 0) return relation;
    this.spend(relation.columns.length);
    const columns = names.map((name, position) => ({ ...this.at(relation, position), name, isGuess: false }));
    const others = relation.columns.slice(Math.min(names.length, relation.placed));
    return { ...relation, columns: [...columns, ...others], placed: Math.max(names.length, relation.placed) };
  }

  /** The rows of `lower` under the names of `upper`. */
  stacked(upper: Relation, lower: Relation): Relation {
    if (isWholeTable(upper) && isWholeTable(lower) && upper.tables[0] === lower.tables[0]) return upper;
    const unplaced = upper.isExact ? new Map() : this.everything(lower, Math.min(upper.placed, lower.placed));
    const columns = upper.columns.map((column, position) => {
      const below = position < upper.placed ? this.at(lower, position) : { flow: unplaced, isPlain: false };
      return { ...column, ...this.either([column, below]) };
    });
    return { ...upper, columns, rest: this.merge([upper.rest, unplaced]) };
  }
}

const isWholeTable = ({ columns, tables, rest }: Relation) =>
  columns.length === 0 && tables.length === 1 && rest.size === 0;

/** Not a name that a database makes up, as it does `max(email)`, `column_1`, `_col0`, `f0_`, `Name_exp_1` and `$1`. */
const isOrdinary = (name: string) =>
  /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !/^(_?c(ol(umn)?)?_?|f|name_exp_)\d+_?$/i.test(name);
