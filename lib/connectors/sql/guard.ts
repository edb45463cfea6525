import { type Syntax, spellingOf, tokensOf } from "@/lib/facts/sql/tokens";
import { notAllowed, notARead } from "./refusal";

/** The first words of a statement, past any comments and opening parentheses. */
export function openingWords(sql: string, syntax: Syntax): [first: string, second?: string] {
  // A server reads up to a NUL, and UTF-8 has no lone surrogate: what ran would not be what was judged.
  if (sql.includes("\0") || /\p{Surrogate}/u.test(sql))
    throw notAllowed("The SQL contains a NUL or invalid Unicode.");

  const words: string[] = [];
  for (const token of tokensOf(sql, syntax)) {
    const spelling = spellingOf(sql, token);
    if (token.kind === "comment" || spelling === "(" || spelling === ";") continue;
    if (words.push(spelling) === 2) break;
  }
  if (words[0] === undefined) throw notAllowed("The SQL holds no statement.");
  return [words[0], words[1]];
}

export function requireReadingVerb(verb: string, verbs: string[]): void {
  if (!verbs.includes(verb)) throw notARead(`start it with one of ${verbs.join(", ").toUpperCase()}`);
}

export const sessionStatement = () =>
  notAllowed(
    "Each call is one statement in a transaction and session of its own, so this would have no effect.",
  );
