import { type Syntax, type Token, tokensOf } from "@/lib/facts/sql/tokens";

/** Replaces each `:name` with the server's own placeholder. `names` says what to bind to each, in order. */
export function numberPlaceholders(
  sql: string,
  syntax: Syntax,
  placeholder: (position: number) => string,
): { sql: string; names: string[] } {
  const names: string[] = [];
  let numbered = "";
  let copied = 0;
  for (const token of tokensOf(sql, syntax)) {
    if (!isPlaceholder(sql, token)) continue;
    names.push(sql.slice(token.start, token.end));
    numbered += sql.slice(copied, token.start - 1) + placeholder(names.length);
    copied = token.end;
  }
  return { sql: numbered + sql.slice(copied), names };
}

/** Not a cast (`a::text`), a slice (`a[1:n]`) or a label. */
function isPlaceholder(sql: string, { kind, start }: Token): boolean {
  return kind === "word" && /^[^\w:]:[A-Za-z_]$/.test(sql.substring(start - 2, start + 1));
}
