import type { Effect } from "@/lib/db/generated/enums";
import { isExecutableComment, isRiskyHint } from "./mysql/escapes";
import { mysqlSyntax } from "./mysql/syntax";
import { endOfQuoted, type Token, tokensOf } from "./tokens";

// An argument marked `sql` may reach any database, so what one parser says of it must hold for the others.

const PLAIN_QUOTES = mysqlSyntax(["ANSI_QUOTES", "NO_BACKSLASH_ESCAPES"]);

export interface Spelt extends Token {
  text: string;
}

/** The tokens, if every common dialect agrees on where the strings, names and comments end. */
export function agreedTokens(sql: string): Spelt[] | undefined {
  const tokens = Array.from(tokensOf(sql, PLAIN_QUOTES), (token) => ({
    ...token,
    text: sql.slice(token.start, token.end),
  }));

  let isInBrackets = false;
  for (const token of tokens) {
    if (isContested(token, sql)) return undefined;
    // T-SQL and SQLite read `[…]` as a name, which ends even inside what others take for a string.
    if (token.kind !== "symbol" && isInBrackets && token.text.includes("]")) return undefined;
    if (token.text === "[") isInBrackets = true;
    if (token.text === "]" && sql[token.start - 1] !== "]" && sql[token.end] !== "]") isInBrackets = false;
  }
  return tokens.filter(({ kind }) => kind !== "comment");
}

function isContested({ kind, text, start, end }: Spelt, sql: string): boolean {
  const after = sql.slice(end, end + 2);
  switch (kind) {
    case "comment":
      if (text.startsWith("/*"))
        return text.includes("/*", 1) || isExecutableComment(text) || isRiskyHint(text);
      // Dialects differ on `#`, on what ends a line, and on whether a backslash continues it.
      return text.startsWith("#") || /[\r\v\f\x85\u2028\u2029]|\\$/.test(text.trimEnd());
    case "word":
      // `1eDELETE` and a no-break space each split a word in T-SQL. Oracle's `q'` opens a string of its own kind.
      if (/^\d/.test(text)) return /^[a-z_]/i.test(after);
      return /[^\p{L}\p{M}\p{N}_$]/u.test(text) || (/^n?q$/i.test(text) && after.startsWith("'"));
    case "symbol":
      // `--x` is a comment to all but MySQL, `//` only to Snowflake, and `$` may open a string.
      return /^(--|\/\/|\$(?!\d)|\\|[^ -~])/.test(text + after.charAt(0));
    default:
      // Backticks quote nothing in PostgreSQL. Three quotes open a string in BigQuery.
      if (text.startsWith("`")) return !/^`[\p{L}\p{M}\p{N}_ .-]+`$/u.test(text) || text.includes("--");
      return /^('''|""")/.test(text) || endOfQuoted(sql, start, { backslashEscapes: true }) !== end;
  }
}

/** T-SQL starts a statement at any of these with no semicolon, where other parsers see an alias. */
const DESTRUCTIVE_WORD =
  /^(update|delete|merge|drop|alter|truncate|exec|execute|grant|revoke|deny|kill|shutdown|dbcc|backup|restore|checkpoint|reconfigure|waitfor|use|set|declare|begin|commit|rollback|bulk|updatetext|writetext|setuser|revert|trigger|nextval|updlock|xlock|tablockx?|holdlock|outfile|dumpfile)$/;
const ADDING_WORD = /^(insert|into|create)$/;
/** A word with its neighbours, where it starts no statement in any dialect. */
const HARMLESS_PHRASE =
  /^(as |show create |\. |on (update|delete) |character set )| (set (null|default)|use (index|key)|(insert|truncate) \()$/;

/** The most that the bare words could do, whatever a parser makes of them. */
export function effectOfWords(tokens: Spelt[]): Effect {
  const words = tokens.map(({ text }) => text.toLowerCase());
  let effect: Effect = "read";
  for (const [position, word] of words.entries()) {
    const isDestructive = DESTRUCTIVE_WORD.test(word);
    if (!isDestructive && !ADDING_WORD.test(word)) continue;
    const neighbours = [tokens[position - 1], tokens[position + 1]];
    const [before, after] = neighbours.map((token) =>
      token?.kind === "word" || token?.kind === "symbol" ? token.text.toLowerCase() : "?",
    );
    // Oracle advances a sequence with `orders.nextval`.
    if (word !== "nextval" && HARMLESS_PHRASE.test(`${before} ${word} ${after}`)) continue;
    if (isDestructive) return "destructive";
    effect = "write";
  }
  return effect;
}
