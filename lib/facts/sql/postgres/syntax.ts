import { endOfMatch, endOfQuoted, endOfText, type Syntax } from "../tokens";

const REST_OF_LINE = /[^\n\r]*/y;
const DOLLAR_TAG = /\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/y;

/** Holds while `standard_conforming_strings` is on, which every transaction makes sure of. */
export const postgresSyntax: Syntax = (sql, start) => {
  const opening = sql.slice(start, start + 2);
  if (opening === "--") return { kind: "comment", end: endOfLine(sql, start) };
  if (opening === "/*") return { kind: "comment", end: endOfNestedComment(sql, start) };
  if (opening === "E'" || opening === "e'") return { kind: "string", end: endOfEscapeString(sql, start + 1) };
  if (opening[0] === "'") return { kind: "string", end: endOfQuoted(sql, start) };
  if (opening[0] === '"') return { kind: "name", end: endOfQuoted(sql, start) };

  const tagEnd = opening[0] === "$" && endOfMatch(DOLLAR_TAG, sql, start);
  return tagEnd ? { kind: "string", end: endOfText(sql.slice(start, tagEnd), sql, tagEnd) } : undefined;
};

const endOfLine = (sql: string, start: number) => endOfMatch(REST_OF_LINE, sql, start) ?? sql.length;

function endOfNestedComment(sql: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return sql.length;
}

/** A string that follows on a later line continues it, backslash escapes included. */
function endOfEscapeString(sql: string, start: number): number {
  let next = start;
  let end: number;
  do {
    end = endOfQuoted(sql, next, { backslashEscapes: true });
    next = skipBlank(sql, end);
  } while (sql[next] === "'");
  return end;
}

function skipBlank(sql: string, start: number): number {
  let at = start;
  while (true) {
    if (sql.startsWith("--", at)) at = endOfLine(sql, at);
    else if (/[ \t\n\r\f\v]/.test(sql.charAt(at))) at++;
    else return at;
  }
}
