export interface SourceColumn {
  /** In lower case, without its schema. Undefined where the statement does not say which of its tables has it. */
  table?: string;
  /** In lower case. `*` stands for whole rows. */
  column: string;
}

/** Where the values of a statement's result come from. */
export interface Lineage {
  /** The columns whose values can show in each output. `name` is undefined where the database makes one up. */
  outputs: { name?: string; from: SourceColumn[] /** It is one column, unchanged. */; plain: boolean }[];
  /** The tables whose columns are also returned under their own names, as by `SELECT *`. */
  passesThrough: string[];
  /** What any other output may hold: every column that the statement touches, if some of it could not be followed. */
  unresolved: SourceColumn[];
}

/**
 * What a result's column can hold besides what its own name says. Databases change a name's letter case, and
 * connectors number the outputs that share one, so `id_2` may be the output that was called `id`.
 */
export function sourcesOf({ outputs, passesThrough, unresolved }: Lineage, column: string): SourceColumn[] {
  const name = column.toLowerCase();
  const names = [...new Set([name, name.replace(/[_:]\d+$/, "")])];
  const named = outputs.filter(
    (output) => output.name !== undefined && names.includes(output.name.toLowerCase()),
  );
  const isKnown = named.some((output) => output.name?.toLowerCase() === name);
  const own = passesThrough.flatMap((table) => names.map((each) => ({ table, column: each })));
  return [...named.flatMap(({ from }) => from), ...own, ...(isKnown ? [] : unresolved)];
}
