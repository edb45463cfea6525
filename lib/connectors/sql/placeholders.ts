import { endOfMatch, type Syntax, spellingOf, type Token, tokensOf } from "@/lib/facts/sql/tokens";

/** `isOnlyTested` holds in `:name IS NULL`, from which a server can infer no type. */
export type Placeholder = (position: number, isOnlyTested?: boolean) => string;

const BEFORE_CONDITION = /^([(,]|select|where|having|on|when|and|or|not)$/;
const NULL_TEST = /\s+is\s+(not\s+)?null\b/iy;

/** Replaces each `:name` with the server's own placeholder. `names` says what to bind to each, in order. */
export function numberPlaceholders(
  sql: string,
  syntax: Syntax,
  placeholder: Placeholder,
): { sql: string; names: string[] } {
  const names: string[] = [];
  let numbered = "";
  let copied = 0;
  /** The last two tokens: at a placeholder, its colon and what stands before that. */
  let recent = ["", ""];
  for (const token of tokensOf(sql, syntax)) {
    const startsOperand = BEFORE_CONDITION.test(recent[0] ?? "");
    if (token.kind !== "comment") recent = [recent[1] ?? "", spellingOf(sql, token)];
    if (!isPlaceholder(sql, token)) continue;
    names.push(sql.slice(token.start, token.end));
    const isOnlyTested = startsOperand && endOfMatch(NULL_TEST, sql, token.end) !== undefined;
    numbered += sql.slice(copied, token.start - 1) + placeholder(names.length, isOnlyTested);
    copied = token.end;
  }
  return { sql: numbered + sql.slice(copied), names };
}

/** Not a cast (`a::text`), a slice (`a[1:n]`) or a label. */
function isPlaceholder(sql: string, { kind, start }: Token): boolean {
  return kind === "word" && /^[^\w:]:[A-Za-z_]$/.test(sql.substring(start - 2, start + 1));
}
