import {
  assignedValues,
  type Grammar,
  type Insertion,
  readAssignments,
  readReference,
  valueText,
  withCalls,
  withoutModifiers,
} from "./change";
import { cutAt, nameOf, type Piece, skipWords, splitAt, textOf } from "./pieces";
import { unknownForm } from "./unpinned";

const STARTS_A_QUERY = /^(select|with|values|table|\()$/;

type Rows = Pick<Insertion, "columns" | "source"> & { expressions: Piece[][] };

/** Reads an INSERT or a REPLACE, whose verb is at `verbAt`. */
export function readInsertion(pieces: Piece[], verbAt: number, grammar: Grammar): Insertion {
  const [statement, returning = []] = cutAt(pieces.slice(verbAt + 1), "returning");
  const isMysql = grammar.name === "mysql";
  const [body, conflict] = cutAt(statement, isMysql ? "on duplicate key update" : "on conflict");
  const unmodified = withoutModifiers(body, grammar);
  const { rest, ...target } = readReference(skipWords(unmodified, ["into"]), grammar.fold);
  const { expressions, ...rows } = readRows(rest, grammar);

  const [arbiter, update] = isMysql ? [[], conflict] : cutAt(conflict ?? [], "do update set");
  const [set, condition = []] = cutAt(update ?? [], "where");
  const ignores = body.slice(0, body.length - unmodified.length).some(({ word }) => word === "ignore");
  const skips = conflict || ignores ? "skip" : undefined;
  return {
    ...rows,
    verb: "insert",
    prefix: textOf(pieces.slice(0, verbAt)),
    targets: [target],
    onConflict: pieces[verbAt]?.word === "replace" ? "replace" : update ? "update" : skips,
    arbiter: update && !isMysql ? readArbiter(arbiter, grammar) : undefined,
    assignments: update ? readAssignments(set, grammar) : [],
    sideExpressions: withCalls([...expressions, ...assignedValues(set), condition, ...splitAt(returning)]),
  };
}

function readRows(pieces: Piece[], grammar: Grammar): Rows {
  const [first] = pieces;
  if (first?.word === "default") return { columns: [], source: [[]], expressions: [] };
  if (first?.word === "set") {
    const assignments = readAssignments(pieces.slice(1), grammar);
    return {
      columns: assignments.map(({ column }) => column),
      source: [assignments.map(({ value }) => value)],
      expressions: assignedValues(pieces.slice(1)),
    };
  }

  const hasColumns = first?.kind === "group" && !STARTS_A_QUERY.test(first.inner[0]?.word ?? "");
  const columns = hasColumns ? itemsOf(first).map((item) => onlyName(item, grammar)) : undefined;
  const afterColumns = pieces.slice(hasColumns ? 1 : 0);
  const overridesSystem = afterColumns[0]?.word === "overriding" && afterColumns[1]?.word === "system";
  const source = afterColumns.slice(overridesSystem ? 3 : 0);

  // MySQL lets the new row be given a name: `VALUES (…) AS new`.
  const tuples = splitAt(cutAt(source.slice(1), "as")[0]).map((item) => skipWords(item, ["row"]));
  if (/^values?$/.test(source[0]?.word ?? "") && tuples.every((item) => item.length === 1)) {
    const rows = tuples.map(([tuple]) => itemsOf(tuple));
    return { columns, source: rows.map((row) => row.map(valueText)), expressions: rows.flat() };
  }
  if (!STARTS_A_QUERY.test(source[0]?.word ?? "")) throw unknownForm();
  return { columns, source: textOf(source), expressions: [] };
}

/** One that is not a plain list of columns matches no key, and so is never taken for one. */
function readArbiter(pieces: Piece[], { fold }: Grammar): Insertion["arbiter"] {
  const [, constraint] = cutAt(pieces, "on constraint");
  if (constraint) return { columns: [], constraint: nameOf(constraint[0], fold) };
  const items = itemsOf(pieces[0]);
  const isPlain = items.every((item) => item.length === 1 && item[0]?.kind !== "group");
  return { columns: isPlain ? items.map(([name]) => nameOf(name, fold)) : [] };
}

function itemsOf(group: Piece | undefined): Piece[][] {
  if (group?.kind !== "group") throw unknownForm();
  return group.inner.length > 0 ? splitAt(group.inner) : [];
}

function onlyName(item: Piece[], { fold }: Grammar): string {
  if (item.length !== 1) throw unknownForm();
  return nameOf(item[0], fold);
}
