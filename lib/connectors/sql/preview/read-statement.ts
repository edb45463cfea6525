import type { Syntax } from "@/lib/facts/sql/tokens";
import type { Change, Grammar } from "./change";
import { indexOfWords, nameOf, type Piece, piecesOf, skipWords, splitAt, takePath } from "./pieces";
import { readInsertion } from "./read-insertion";
import { readRowChange } from "./read-row-change";
import { Unpinned } from "./unpinned";

const VERBS = ["select", "values", "table", "insert", "replace", "update", "delete", "merge"];
/** `ALTER … DROP` with one of these loses no data. */
const MERE_PROPERTIES = ["not", "default", "identity", "expression"];

/** A statement that is no DELETE, UPDATE or INSERT. */
export interface OtherStatement {
  verb: "other";
  word: string;
  /** The table that it acts on, if it names exactly one. */
  subject?: string[];
  dropsPart: boolean;
  cascades: boolean;
}

export function readStatement(sql: string, syntax: Syntax, grammar: Grammar): Change | OtherStatement {
  const [pieces = [], ...more] = splitAt(piecesOf(sql, syntax), [";"]).filter((each) => each.length > 0);
  if (more.length > 0) throw new Unpinned("The text holds several statements.");

  // After WITH, the verb follows the brackets of the last query.
  const follows = ({ word }: Piece, at: number) => VERBS.includes(word) && pieces[at - 1]?.kind === "group";
  const verbAt = pieces[0]?.word === "with" ? pieces.findIndex(follows) : 0;
  const word = pieces[verbAt]?.word ?? "";
  if (word === "delete" || word === "update") {
    const change = readRowChange(pieces, verbAt, grammar);
    refuseShadowedTarget(change, pieces.slice(0, verbAt), grammar);
    return change;
  }
  if (word === "insert" || word === "replace") return readInsertion(pieces, verbAt, grammar);

  const isLoss = (piece: Piece, at: number) =>
    /^(drop|truncate)$/.test(piece.word) && !MERE_PROPERTIES.includes(pieces[at + 1]?.word ?? "");
  return {
    verb: "other",
    word,
    subject: subjectOf(pieces, grammar),
    dropsPart: word === "alter" && pieces.some(isLoss),
    cascades: /^(drop|truncate)$/.test(word) && indexOfWords(pieces, "cascade") >= 0,
  };
}

/** The statement would write the table, but a SELECT made of its clauses would read the WITH query of that name. */
function refuseShadowedTarget({ targets }: Change, withClause: Piece[], { fold }: Grammar): void {
  const names = splitAt(withClause.slice(1)).flatMap((query) =>
    query
      .slice(0, query[0]?.word === "recursive" ? 2 : 1)
      .flatMap((piece) => (piece.kind === "group" ? [] : nameOf(piece, fold))),
  );
  if (targets.some(({ path }) => path.length === 1 && names.includes(path[0] ?? ""))) {
    throw new Unpinned("Its WITH clause has a query with the name of the table that it changes.");
  }
}

function subjectOf([verb, ...rest]: Piece[], { fold }: Grammar): string[] | undefined {
  const opening = `${verb?.word} ${rest[0]?.word}`;
  if (!/^(truncate .*|drop table|alter table|merge into)$/.test(opening)) return undefined;
  const named = takePath(skipWords(rest, ["table", "into", "if", "exists", "only"]), fold);
  return skipWords(named.rest, ["*"])[0]?.word === "," ? undefined : named.path;
}
