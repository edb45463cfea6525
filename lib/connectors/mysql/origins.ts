import { type Syntax, spellingOf, tokensOf } from "@/lib/facts/sql/tokens";

const PLAIN_VERBS = ["select", "table", "insert", "update", "delete", "replace"];
const STARTS_A_SUBQUERY = ["select", "with", "values", "table"];
/** A subquery after one of these only tests or computes a value. Any other may be a derived table. */
const BEFORE_A_CONDITION = ["in", "exists", "any", "all", "some", "=", "<", ">"];
const BEFORE_A_TABLE = ["from", "join", "straight_join", "into", "update", "table", ".", ",", "("];

/** `table` is what the statement called the table, and `orgTable` what the server says it is. */
export type OriginCheck = (field: { table: string; orgTable: string }) => boolean;

/**
 * As the origin of a view's or a derived table's columns the server gives its alias, which the statement chooses:
 * it could pass one table's values off as another's. No origin is better than a false one.
 */
export function originCheckFor(sql: string, syntax: Syntax): OriginCheck {
  const aliases = new Set<string>();
  let [beforeLast, last] = ["", ""];
  let possibleAlias = "";
  for (const token of tokensOf(sql, syntax)) {
    if (token.kind === "comment") continue;
    const spelling = spellingOf(sql, token);
    const word = token.kind === "name" ? "a quoted name" : spelling;
    const mayDerive =
      last === "(" && STARTS_A_SUBQUERY.includes(word) && !BEFORE_A_CONDITION.includes(beforeLast);
    if (mayDerive || word === "json_table" || (last === "" && !PLAIN_VERBS.includes(word)))
      return () => false;

    // A name before a dot only refers to a table.
    if (word !== ".") aliases.add(possibleAlias);
    possibleAlias = BEFORE_A_TABLE.includes(last) && beforeLast !== "@" ? "" : spelling;
    [beforeLast, last] = [last, word];
  }
  aliases.add(possibleAlias);
  return ({ table, orgTable }) => table !== orgTable || !aliases.has(table.toLowerCase());
}
