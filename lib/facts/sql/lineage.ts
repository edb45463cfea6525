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
  /** The outputs may come in another order, as after USING or from several statements. */
  isUnordered?: boolean;
}
