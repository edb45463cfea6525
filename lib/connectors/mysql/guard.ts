import { openingWords, requireReadingVerb, sessionStatement } from "../sql/guard";
import { notAllowed, notARead } from "../sql/refusal";
import { type Syntax, spellingOf, tokensOf } from "../sql/tokens";

// The server itself refuses a second statement, and any change to a table in a read-only session. This is the rest.

const READING_VERBS = ["select", "with", "values", "table", "show", "explain", "describe", "desc"];

/** These change rows and nothing else: they neither commit by themselves nor alter the session for good. */
const ROW_VERBS = ["insert", "update", "delete", "replace", "select", "with"];

const SESSION_STATEMENT =
  /^(begin(?! not$)|start transaction|commit|rollback|savepoint|release|xa|use|lock|unlock|prepare|handler|set(?! (global|persist|password|default)$))( |$)/;

/** Files, and the well-known plug-in functions that reach other servers or run programs. */
const ESCAPING_WORD = /^(outfile|dumpfile|sys_(exec|eval)|spider_(bg_)?direct_sql|spider_copy_tables)$/;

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

/** The server runs what is inside `/*!`. A hint can lift a limit, and quotes in it can move the comment's end. */
function refuseCodeInComments(sql: string, syntax: Syntax): void {
  for (const token of tokensOf(sql, syntax)) {
    if (token.kind !== "comment") continue;
    const comment = spellingOf(sql, token);
    if (/^\/\*m?!/.test(comment)) throw notAllowed("Write the statement without executable comments.");
    if (comment.startsWith("/*+") && /['"`]|set_var|max_execution_time/.test(comment)) {
      throw notAllowed("An optimiser hint may not hold quotes, SET_VAR or MAX_EXECUTION_TIME.");
    }
  }
}
