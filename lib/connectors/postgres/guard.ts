import { ESCAPING_FUNCTION } from "@/lib/facts/sql/postgres/escapes";
import { postgresSyntax } from "@/lib/facts/sql/postgres/syntax";
import { spellingOf, tokensOf } from "@/lib/facts/sql/tokens";
import { openingWords, requireReadingVerb, sessionStatement } from "../sql/guard";
import { notAllowed, notARead } from "../sql/refusal";

// The server itself refuses a second statement, and any write in a read-only transaction. This is the rest.

const READING_VERBS = ["select", "with", "values", "table", "show", "explain"];

const SESSION_VERBS = [
  ...["begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release", "prepare"],
  ...["set", "reset", "discard", "listen", "declare"],
];

export function checkRead(sql: string): void {
  requireReadingVerb(openingWords(sql, postgresSyntax)[0], READING_VERBS);
  for (const token of tokensOf(sql, postgresSyntax)) {
    if (token.kind !== "word" && token.kind !== "name") continue;
    const name = spellingOf(sql, token);
    // Parentheses are not required: `(pid).pg_cancel_backend` is a call too.
    if (ESCAPING_FUNCTION.test(name)) throw notARead(`${name} can act outside the transaction`);
    if (token.kind === "name" && /^u&$/i.test(sql.substring(token.start - 2, token.start))) {
      throw notAllowed("Write names without Unicode escapes.");
    }
  }
}

export function checkWrite(sql: string): void {
  const [verb] = openingWords(sql, postgresSyntax);
  if (SESSION_VERBS.includes(verb)) throw sessionStatement();
}
