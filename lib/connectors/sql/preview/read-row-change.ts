import {
  assignedValues,
  type Grammar,
  type RowChange,
  readAssignments,
  readReference,
  type TableReference,
  withCalls,
  withoutModifiers,
} from "./change";
import { cutAt, type Piece, splitAt, takePath, textOf } from "./pieces";
import { unknownForm } from "./unpinned";

const JOINS = [",", "join", "straight_join"];

type Tables = Pick<RowChange, "targets" | "from" | "isJoined">;

/** Reads a DELETE or an UPDATE, whose verb is at `verbAt`. */
export function readRowChange(pieces: Piece[], verbAt: number, grammar: Grammar): RowChange {
  const [unreturned, returning = []] = cutAt(pieces, "returning");
  const [unlimited, limit] = cutAt(unreturned, "limit");
  const [head, order = []] = cutAt(unlimited, "order by");
  const [body, where] = cutAt(withoutModifiers(head.slice(verbAt + 1), grammar), "where");

  const verb = pieces[verbAt]?.word === "delete" ? "delete" : "update";
  const [tables, afterSet = []] = verb === "update" ? cutAt(body, "set") : [body];
  const [set, joined] = cutAt(afterSet, "from");
  const source = verb === "update" ? readUpdated(tables, joined, grammar) : readDeleted(body, grammar);
  // In a SELECT, `ORDER BY 1` would mean something else.
  const isPositional = splitAt(order).some(([first]) => /^\d/.test(first?.word ?? ""));
  if (limit && (source.isJoined || isPositional || grammar.name !== "mysql")) throw unknownForm();

  return {
    ...source,
    verb,
    prefix: textOf(pieces.slice(0, verbAt)),
    assignments: verb === "update" ? readAssignments(set, grammar) : [],
    sideExpressions: withCalls([...assignedValues(set), ...splitAt(returning), ...orderedBy(order)]),
    where: textOf(where),
    order: textOf(order),
    limit: textOf(limit),
    head: textOf(head),
    returning: textOf(returning),
  };
}

const orderedBy = (order: Piece[]) =>
  splitAt(order).map((item) => item.filter(({ word }) => word !== "asc" && word !== "desc"));

function readUpdated(tables: Piece[], joined: Piece[] | undefined, grammar: Grammar): Tables {
  if (grammar.name === "postgres") return joinTo(tables, joined, grammar);
  if (joined) throw unknownForm();
  return { targets: referencesIn(tables, grammar), from: textOf(tables), isJoined: isJoin(tables) };
}

function readDeleted(body: Piece[], grammar: Grammar): Tables {
  const [named, afterFrom] = cutAt(body, "from");
  if (!afterFrom) throw unknownForm();
  if (named.length > 0) return deleteAmong(named, afterFrom, grammar);

  const [table, using] = cutAt(afterFrom, "using");
  return using && grammar.name === "mysql"
    ? deleteAmong(table, using, grammar)
    : joinTo(table, using, grammar);
}

function joinTo(table: Piece[], joined: Piece[] | undefined, { fold }: Grammar): Tables {
  const { rest, ...target } = readReference(table, fold);
  if (rest.length > 0) throw unknownForm();
  return {
    targets: [target],
    from: joined ? `${textOf(table)}, ${textOf(joined)}` : textOf(table),
    isJoined: Boolean(joined),
  };
}

/** MySQL's `DELETE a, b FROM …` and `DELETE FROM a, b USING …`. */
function deleteAmong(named: Piece[], tables: Piece[], grammar: Grammar): Tables {
  const references = referencesIn(tables, grammar);
  const targets = splitAt(named).map((item) => {
    const alias = takePath(item, grammar.fold).path.at(-1);
    const [target, rival] = references.filter((reference) => reference.alias === alias);
    if (!target || rival) throw unknownForm();
    return target;
  });
  return { targets, from: textOf(tables), isJoined: isJoin(tables) };
}

const isJoin = (tables: Piece[]) => splitAt(tables, JOINS).length > 1;

/** The tables of a join, without its subqueries. */
function referencesIn(tables: Piece[], grammar: Grammar): TableReference[] {
  return splitAt(tables, JOINS).flatMap((item) => {
    if (item[0]?.kind !== "group") return [readReference(item, grammar.fold)];
    // Brackets around a join could hide a table that is written.
    if (!/^(select|with|values)$/.test(item[0].inner[0]?.word ?? "")) throw unknownForm();
    return [];
  });
}
