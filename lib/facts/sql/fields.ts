import type { Fields } from "../fields";

export const sqlFields = {
  kinds: {
    type: "list<string>",
    description:
      "The kinds of statement, nested ones too, such as 'select', 'delete', 'drop', 'copy' or 'do'.",
  },
  statements: { type: "double", description: "How many statements there are." },
  tables: {
    type: "list<string>",
    description: "Every table or view named, in lower case and without its schema. CTE names are left out.",
  },
  schemas: { type: "list<string>", description: "The schemas or databases that qualify those tables." },
  writtenTables: { type: "list<string>", description: "The tables that are created, changed or dropped." },
  columns: {
    type: "list<string>",
    description: "Every column named, in lower case and without its table. '*' stands for whole rows.",
  },
  functions: {
    type: "list<string>",
    description: "Every function called, in lower case and without its schema.",
  },
  unknownFunctions: { type: "list<string>", description: "Those that are not built into the database." },
  sideEffectFunctions: {
    type: "list<string>",
    description: "Those known to change something, wait, read files or run SQL given as text.",
  },
  missingWhere: { type: "bool", description: "A SELECT from a table, an UPDATE or a DELETE has no WHERE." },
  alwaysTrueWhere: { type: "bool", description: "A WHERE is plainly always true, or depends on no column." },
  changesEveryRow: {
    type: "bool",
    description: "An UPDATE or DELETE has a missing or always-true WHERE, or there is a TRUNCATE.",
  },
  missingLimit: {
    type: "bool",
    description: "An outermost SELECT has no LIMIT or FETCH FIRST with a plain number.",
  },
  limit: { type: "double", description: "The largest such number, or 0." },
  writesInCte: { type: "bool", description: "A WITH clause holds a statement that writes." },
  selectInto: { type: "bool", description: "There is a SELECT INTO." },
  explainAnalyze: { type: "bool", description: "There is an EXPLAIN ANALYZE, which runs its statement." },
  locksRows: { type: "bool", description: "There is a FOR UPDATE or FOR SHARE." },
  unparsed: { type: "bool", description: "The text is absent, empty, too large, invalid or ambiguous." },
  opaque: {
    type: "bool",
    description:
      "It is unparsed or runs SQL that cannot be seen. Each word then counts as a table, column and function.",
  },
} satisfies Fields;
