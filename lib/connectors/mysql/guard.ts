import { ESCAPING_WORD, isExecutableComment, isRiskyHint } from "@/lib/facts/sql/mysql/escapes";
import { type Syntax, spellingOf, tokensOf } from "@/lib/facts/sql/tokens";
import type { Statement } from "../sql/dialect";
import { openingWords, requireReadingVerb, sessionStatement } from "../sql/guard";
import { notAllowed, notARead } from "../sql/refusal";

// The server itself refuses a second statement, and any change to a table in a read-only session. This is the rest.

const READING_VERBS = ["select", "with", "values", "table", "show", "explain", "describe", "desc"];

/** These change rows and nothing else: they neither commit by themselves nor alter the session for good. */
const ROW_VERBS = ["insert", "update", "delete", "replace", "select", "with"];

const SESSION_STATEMENT =
  /^(begin(?! not$)|start transaction|commit|rollback|savepoint|release|xa|use|lock|unlock|prepare|handler|set(?! (global|persist|password|default)$))( |$)/;

export function checkRead(sql: string, syntax: Syntax): void {
  refuseCodeInComments(sql, syntax);
  requireReadingVerb(openingWords(sql, syntax)[0], READING_VERBS);
  for (const token of tokensOf(sql, syntax)) {
    const name = token.kind === "word" || token.kind === "name" ? spellingOf(sql, token) : "";
    if (ESCAPING_WORD.test(name)) throw notARead(`${name} can act outside the transaction`);
  }
}

export function checkWrite(sql: string, syntax: Syntax): { changesOnlyRows: boolean } {
  refuseCodeInComments(sql, syntax);
  const words = openingWords(sql, syntax);
  if (SESSION_STATEMENT.test(words.join(" "))) throw sessionStatement();
  return { changesOnlyRows: ROW_VERBS.includes(words[0]) };
}

/** A list is bound as one JSON text, so `IN (?)` would match no row, and `NOT IN (?)` every row. */
export function refuseListAfterIn({ sql, params }: Statement, syntax: Syntax): void {
  if (!params.some(Array.isArray)) return;
  const words = [...tokensOf(sql, syntax)]
    .filter(({ kind }) => kind !== "comment")
    .map(({ start, end }) => sql.slice(start, end).toLowerCase());
  const placeholders = words.flatMap((word, index) => (word === "?" ? index : []));
  const followsIn = (index: number) => words[index - 2] === "in" && words[index - 1] === "(";
  if (placeholders.some((index, position) => followsIn(index) && Array.isArray(params[position]))) {
    throw notAllowed("IN (?) cannot take a list. Write one ? for each value.");
  }
}

function refuseCodeInComments(sql: string, syntax: Syntax): void {
  for (const token of tokensOf(sql, syntax)) {
    if (token.kind !== "comment") continue;
    const comment = spellingOf(sql, token);
    if (isExecutableComment(comment)) throw notAllowed("Write the statement without executable comments.");
    if (isRiskyHint(comment)) {
      throw notAllowed("An optimiser hint may not hold quotes, SET_VAR or MAX_EXECUTION_TIME.");
    }
  }
}
