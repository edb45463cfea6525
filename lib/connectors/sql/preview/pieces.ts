import { type Syntax, type Token, tokensOf } from "@/lib/facts/sql/tokens";
import { unknownForm } from "./unpinned";

/** A token, or a pair of brackets with all that it holds. A clause is a list of these. */
export interface Piece {
  kind: Token["kind"] | "group";
  /** A symbol, an opening bracket, or in lower case a word that stands where it could be a keyword. */
  word: string;
  inner: Piece[];
  sql: string;
  start: number;
  end: number;
}

export function piecesOf(sql: string, syntax: Syntax): Piece[] {
  const top: Piece[] = [];
  const open: Piece[] = [];
  for (const { kind, start, end } of tokensOf(sql, syntax)) {
    if (kind === "comment") continue;
    const siblings = open.at(-1)?.inner ?? top;
    const word = kind === "word" || kind === "symbol" ? sql.slice(start, end).toLowerCase() : "";
    if (word === ")" || word === "]") {
      const group = open.pop();
      if (!group) throw unknownForm();
      group.end = end;
      continue;
    }

    const isName = kind === "word" && followsAsName(siblings.at(-1), start);
    const piece: Piece = { kind, word: isName ? "" : word, inner: [], sql, start, end };
    siblings.push(piece);
    if (word === "(" || word === "[") open.push(Object.assign(piece, { kind: "group" }));
  }
  if (open.length > 0) throw unknownForm();
  return top;
}

/** As in `t.limit`, `AS returning`, `@where` and `2limit`. */
function followsAsName(previous: Piece | undefined, start: number): boolean {
  if (previous?.word === "." || previous?.word === "as") return true;
  return previous?.end === start && /^[@\d]/.test(previous.word);
}

/** The original text, without the comments around it. */
export function textOf(pieces: Piece[] = []): string {
  const [first] = pieces;
  return first ? first.sql.slice(first.start, pieces.at(-1)?.end) : "";
}

export function indexOfWords(pieces: Piece[], words: string): number {
  const wanted = words.split(" ");
  return pieces.findIndex(
    (_, at) =>
      wanted.every((word, offset) => pieces[at + offset]?.word === word) &&
      // `IS DISTINCT FROM` opens no clause.
      !(words === "from" && pieces[at - 1]?.word === "distinct"),
  );
}

/** What stands before and after the first use of these words. Without them, everything is before. */
export function cutAt(pieces: Piece[], words: string): [before: Piece[], after?: Piece[]] {
  const at = indexOfWords(pieces, words);
  return at < 0 ? [pieces] : [pieces.slice(0, at), pieces.slice(at + words.split(" ").length)];
}

export function splitAt(pieces: Piece[], separators = [","]): Piece[][] {
  const items: Piece[][] = [[]];
  for (const piece of pieces) {
    if (separators.includes(piece.word)) items.push([]);
    else items.at(-1)?.push(piece);
  }
  return items;
}

export function skipWords(pieces: Piece[], words: string[]): Piece[] {
  const at = pieces.findIndex(({ word }) => !words.includes(word));
  return at < 0 ? [] : pieces.slice(at);
}

/** How a server reads a name that has no quotes. */
export type Fold = (bareName: string) => string;

export function nameOf(piece: Piece | undefined, fold: Fold): string {
  if (piece?.kind !== "word" && piece?.kind !== "name") throw unknownForm();
  const text = textOf([piece]);
  const quote = text.slice(-1);
  return piece.kind === "word" ? fold(text) : text.slice(1, -1).replaceAll(quote + quote, quote);
}

/** Reads `a` or `a.b` from the start. */
export function takePath(pieces: Piece[], fold: Fold): { path: string[]; text: string; rest: Piece[] } {
  const path = [nameOf(pieces[0], fold)];
  let at = 1;
  for (; pieces[at]?.word === "." && pieces[at + 1]?.word !== "*"; at += 2)
    path.push(nameOf(pieces[at + 1], fold));
  const next = pieces[at];
  // MySQL reads `2fa` as one name, and PostgreSQL `U&"a"`.
  if (next && next.start === pieces[at - 1]?.end && (next.kind === "word" || next.word === "&"))
    throw unknownForm();
  return { path, text: textOf(pieces.slice(0, at)), rest: pieces.slice(at) };
}
