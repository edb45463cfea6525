import { cutAt, type Fold, type Piece, skipWords, splitAt, takePath, textOf } from "./pieces";
import { unknownForm } from "./unpinned";

// A statement taken apart. Every string but a name is SQL, cut from the original.

export interface TableReference {
  path: string[];
  /** What its columns are qualified with: its alias, or its name as written. */
  qualifier: string;
  /** The name that the rest of the statement knows it by. */
  alias: string;
  /** PostgreSQL's `ONLY`. */
  isOnly: boolean;
}

export interface Assignment {
  /** The alias that qualifies the column, if one does. */
  owner?: string;
  column: string;
  /** Missing for `DEFAULT`, for a part of a column, and for a subquery that fills several. */
  value?: string;
}

interface Common {
  /** The `WITH` clause, if there is one. */
  prefix: string;
  /** The tables that it may write, of which there are several only in MySQL's joined forms. */
  targets: TableReference[];
  assignments: Assignment[];
  /** The expressions that choose no row, but may call a function. */
  sideExpressions: string[];
}

export interface RowChange extends Common {
  verb: "delete" | "update";
  /** All that follows FROM in the equivalent SELECT. */
  from: string;
  isJoined: boolean;
  where: string;
  order: string;
  limit: string;
  /** The statement up to the end of its WHERE. */
  head: string;
  returning: string;
}

export interface Insertion extends Common {
  verb: "insert";
  /** Missing if the values are for the table's columns in order. */
  columns?: string[];
  /** The rows of a VALUES list, or else a query. */
  source: (string | undefined)[][] | string;
  onConflict?: "skip" | "update" | "replace";
  /** PostgreSQL's conflict target. MySQL has none: any unique key counts. */
  arbiter?: { columns: string[]; constraint?: string };
}

export type Change = RowChange | Insertion;

/** What may follow a table's name without being its alias. */
const NO_ALIAS =
  /^(on|using|inner|cross|left|right|natural|use|ignore|force|partition|for|values?|select|set|with|table|default|overriding)$/;

export function readReference(pieces: Piece[], fold: Fold): TableReference & { rest: Piece[] } {
  const { path, text, rest: afterName } = takePath(skipWords(pieces, ["only"]), fold);
  const isPartition = afterName[0]?.word === "partition";
  const rest = skipWords(afterName.slice(isPartition ? 2 : 0), ["*", "as"]);
  const [next] = rest;
  const hasAlias = next?.kind === "name" || (next?.kind === "word" && !NO_ALIAS.test(next.word));
  const alias = hasAlias ? takePath(rest, fold) : { path, text, rest };
  return {
    path,
    qualifier: alias.text,
    alias: alias.path.at(-1) ?? "",
    isOnly: pieces[0]?.word === "only",
    rest: alias.rest,
  };
}

export function valueText(pieces: Piece[]): string | undefined {
  return pieces.length === 1 && pieces[0]?.word === "default" ? undefined : textOf(pieces);
}

/** In MySQL `a.b` is a column of `a`, and in PostgreSQL a field of the column `a`. */
export function readAssignments(list: Piece[], grammar: Grammar): Assignment[] {
  return splitAt(list).flatMap((item): Assignment[] => {
    const [left, right] = cutAt(item, "=");
    if (!right) throw unknownForm();
    if (left[0]?.kind === "group") {
      const [row] = skipWords(right, ["row"]);
      const isList = !/^(select|with|values|table|\()$/.test(row?.inner[0]?.word ?? "select");
      const values = isList ? splitAt(row?.inner ?? []) : [];
      return splitAt(left[0].inner).map((name, at) => assign(name, values[at], grammar));
    }
    return [assign(left, right, grammar)];
  });
}

function assign(name: Piece[], value: Piece[] | undefined, { fold, name: dialect }: Grammar): Assignment {
  const { path, rest } = takePath(name, fold);
  if (dialect === "mysql")
    return { owner: path.at(-2), column: path.at(-1) ?? "", value: value && valueText(value) };
  const isWhole = path.length === 1 && rest.length === 0;
  return { column: path[0] ?? "", value: isWhole && value ? valueText(value) : undefined };
}

/** Those of the expressions that hold brackets, as every call does. */
export function withCalls(expressions: Piece[][]): string[] {
  return expressions.filter((pieces) => pieces.some(({ kind }) => kind === "group")).map(textOf);
}

export const assignedValues = (list: Piece[] = []) => splitAt(list).map((item) => cutAt(item, "=")[1] ?? []);

export interface Grammar {
  name: "postgres" | "mysql";
  fold: Fold;
}

const MYSQL_MODIFIERS = ["low_priority", "high_priority", "delayed", "quick", "ignore"];

export const withoutModifiers = (pieces: Piece[], { name }: Grammar) =>
  name === "mysql" ? skipWords(pieces, MYSQL_MODIFIERS) : pieces;
