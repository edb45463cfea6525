/** `word` is a keyword or a bare name, `name` a quoted one, and `symbol` any other single character. */
export interface Token {
  kind: "word" | "name" | "string" | "comment" | "symbol";
  start: number;
  end: number;
}

/** Reads the comment, string or quoted name that starts at a position, if one does, as the server would. */
export type Syntax = (sql: string, start: number) => Omit<Token, "start"> | undefined;

const SPACE = /[ \t\n\r\f\v]*/y;
/** Digits come apart from what follows them, because a server may read `1into` as two tokens. */
const WORD = /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*|\d+(?:\.\d*)?(?:[eE][+-]?\d+)?/y;

/** Splits SQL in linear time, just far enough to tell its code from its strings and comments. */
export function* tokensOf(sql: string, syntax: Syntax): Generator<Token> {
  for (let start = endOfMatch(SPACE, sql, 0) ?? 0; start < sql.length; ) {
    const { kind, end } = syntax(sql, start) ?? plainToken(sql, start);
    yield { kind, start, end };
    start = endOfMatch(SPACE, sql, end) ?? sql.length;
  }
}

function plainToken(sql: string, start: number): Omit<Token, "start"> {
  const end = endOfMatch(WORD, sql, start);
  return end ? { kind: "word", end } : { kind: "symbol", end: start + 1 };
}

/** A token as a guard compares it: in lower case, and a quoted name without its quotes. */
export function spellingOf(sql: string, { kind, start, end }: Token): string {
  return (kind === "name" ? sql.slice(start + 1, end - 1) : sql.slice(start, end)).toLowerCase();
}

/** `pattern` must be sticky. */
export function endOfMatch(pattern: RegExp, sql: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(sql) ? pattern.lastIndex : undefined;
}

/** What is never closed runs to the end, where the server refuses it. */
export function endOfText(closing: string, sql: string, from: number): number {
  const at = sql.indexOf(closing, from);
  return at === -1 ? sql.length : at + closing.length;
}

/** A doubled closing character stands for itself. */
export function endOfQuoted(sql: string, start: number, { backslashEscapes = false } = {}): number {
  const closing = sql[start] === "[" ? "]" : sql[start];
  for (let at = start + 1; at < sql.length; at++) {
    if (backslashEscapes && sql[at] === "\\") at++;
    else if (sql[at] === closing && sql[++at] !== closing) return at;
  }
  return sql.length;
}
