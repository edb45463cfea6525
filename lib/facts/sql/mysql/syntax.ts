import { endOfQuoted, endOfText, type Syntax } from "../tokens";

/** What the quotes and the backslash mean depends on the session's `sql_mode`. */
export function mysqlSyntax(modes: string[] = []): Syntax {
  const backslashEscapes = !modes.includes("NO_BACKSLASH_ESCAPES");
  const nameQuotes = ["`", modes.includes("ANSI_QUOTES") && '"', modes.includes("MSSQL") && "["];

  return (sql, start) => {
    const first = sql.charAt(start);
    if (first === "#" || startsDashComment(sql, start)) {
      return { kind: "comment", end: endOfText("\n", sql, start) };
    }
    if (sql.startsWith("/*", start)) return { kind: "comment", end: endOfText("*/", sql, start + 2) };
    if (nameQuotes.includes(first)) return { kind: "name", end: endOfQuoted(sql, start) };
    if (first === "'" || first === '"') {
      return { kind: "string", end: endOfQuoted(sql, start, { backslashEscapes }) };
    }
    return undefined;
  };
}

/** Without a space or a control character after them, two dashes are two minus signs. */
function startsDashComment(sql: string, start: number): boolean {
  const next = sql.charAt(start + 2);
  return sql.startsWith("--", start) && (next <= " " || next === "\x7f");
}
