import { type Syntax, spellingOf, tokensOf } from "../sql/tokens";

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
  const words = [...tokensOf(sql, syntax)]
    .filter(({ kind }) => kind !== "comment")
    .map((token) => ({ spelling: spellingOf(sql, token), isBare: token.kind !== "name" }));
  const isAmong = (list: string[], at: number) =>
    Boolean(words[at]?.isBare && list.includes(words[at].spelling));
  const mayDerive = (at: number) =>
    isAmong(["json_table"], at) ||
    (isAmong(STARTS_A_SUBQUERY, at) && isAmong(["("], at - 1) && !isAmong(BEFORE_A_CONDITION, at - 2));
  if (!isAmong(PLAIN_VERBS, 0) || words.some((_, at) => mayDerive(at))) return () => false;

  const mayBeAlias = (at: number) =>
    !isAmong(["."], at + 1) && (!isAmong(BEFORE_A_TABLE, at - 1) || isAmong(["@"], at - 2));
  const aliases = new Set(words.filter((_, at) => mayBeAlias(at)).map(({ spelling }) => spelling));
  return ({ table, orgTable }) => table !== orgTable || !aliases.has(table.toLowerCase());
}
