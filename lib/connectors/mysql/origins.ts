import { type Syntax, spellingOf, tokensOf } from "../sql/tokens";

const PLAIN_VERBS = ["select", "table", "insert", "update", "delete", "replace"];
const STARTS_A_SUBQUERY = ["select", "with", "values", "table"];
/** A subquery after one of these only tests or computes a value. Any other may be a derived table. */
const BEFORE_A_CONDITION = ["in", "exists", "any", "all", "some", "=", "<", ">"];

/**
 * The server names a derived table as the origin of its columns, and the statement chooses that name: it could
 * pass one table's values off as another's. No origin is better than a false one.
 */
export function hasTrueOrigins(sql: string, syntax: Syntax): boolean {
  let [beforeLast, last] = ["", ""];
  for (const token of tokensOf(sql, syntax)) {
    if (token.kind === "comment") continue;
    const word = token.kind === "word" || token.kind === "symbol" ? spellingOf(sql, token) : token.kind;
    if (word === "json_table" || (last === "" && !PLAIN_VERBS.includes(word))) return false;
    if (last === "(" && STARTS_A_SUBQUERY.includes(word) && !BEFORE_A_CONDITION.includes(beforeLast))
      return false;
    [beforeLast, last] = [last, word];
  }
  return true;
}
