import { mysqlSyntax } from "../mysql/syntax";
import { tokensOf } from "../tokens";

const SYNTAX = mysqlSyntax();
const MODIFIER = /^(all|distinct|distinctrow|high_priority|straight_join|sql_\w+)$/;
const END_OF_LIST = /^(from|into|where|group|having|order|limit|union|intersect|except|;)$/;

/** The text of each item in the outermost select list. */
export function writtenOutputs(sql: string): string[] {
  const items: { start: number; end: number }[] = [];
  let current: (typeof items)[number] | undefined;
  let isInList = false;
  let depth = 0;
  for (const { kind, start, end } of tokensOf(sql, SYNTAX)) {
    if (kind === "comment") continue;
    const text = sql.slice(start, end).toLowerCase();
    const word = depth === 0 ? text : "";
    if (text === "(") depth++;
    if (text === ")") depth--;

    if (!isInList) isInList = word === "select" || word === "returning";
    else if (END_OF_LIST.test(word)) break;
    else if (word === ",") current = undefined;
    else if (current) current.end = end;
    else if (items.length > 0 || !MODIFIER.test(word)) {
      current = { start, end };
      items.push(current);
    }
  }
  return items.map(({ start, end }) => sql.slice(start, end));
}
