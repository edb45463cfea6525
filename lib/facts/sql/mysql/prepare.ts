import { type Token, tokensOf } from "../tokens";
import { isExecutableComment, isRiskyHint } from "./escapes";
import { mysqlSyntax } from "./syntax";

const USUAL = mysqlSyntax();
const OTHER_MODES = [mysqlSyntax(["NO_BACKSLASH_ESCAPES"]), mysqlSyntax(["ANSI_QUOTES"])];

const BEFORE_A_QUERY = /^([;()]|union|intersect|except|all|distinct|as|explain|analyze)$/;

export interface Prepared {
  /** Ends with one statement more than the original, whose absence shows that the parser stopped early. */
  text: string;
  statements: number;
}

/**
 * Rewrites SQL without comments and with plain strings, so that where they end is decided as the server would
 * and not by the parser. Gives nothing if the server's version or mode would decide what the code is.
 */
export function prepareMysql(sql: string): Prepared | undefined {
  const tokens = [...tokensOf(sql, USUAL)];
  if (sql.includes("\\") && dependsOnMode(sql, tokens)) return undefined;

  let text = "";
  let copied = 0;
  let statements = 0;
  let [verb, previous] = ["", ";"];
  for (const { kind, start, end } of tokens) {
    const spelling = sql.slice(start, end);
    if (spelling === "$" || !isClosed(spelling, kind)) return undefined;
    if (kind === "comment") {
      if (isExecutableComment(spelling) || isRiskyHint(spelling)) return undefined;
      continue;
    }

    const word = spelling.toLowerCase();
    if (previous === ";" && word !== ";") [verb, statements] = [word, statements + 1];
    // The parser skips what it does not know in a SHOW, calls included, and the two tokens after `TABLE name`.
    if (verb === "show" && ["(", ":", "into"].includes(word)) return undefined;
    const isShortSelect = word === "table" && BEFORE_A_QUERY.test(previous);

    text += (start > copied ? " " : "") + (isShortSelect ? "SELECT * FROM " : plainly(spelling, kind));
    [copied, previous] = [end, word];
  }
  // The parser would take `||` for a concatenation, which binds more tightly.
  return { text: `${text.replaceAll("||", " OR ")}; SELECT 1`, statements };
}

function plainly(spelling: string, kind: Token["kind"]): string {
  if (kind === "string") {
    const quote = spelling.charAt(0);
    return quote + spelling.slice(1, -1).replace(/['"\\]/g, "~") + quote;
  }
  // The server reads `1e0from` as two words.
  return /^\d+[.e]/i.test(spelling) && kind === "word" ? `${spelling} ` : spelling;
}

function isClosed(spelling: string, kind: Token["kind"], syntax = USUAL): boolean {
  if (kind === "word" || kind === "symbol" || /^(#|--)/.test(spelling)) return true;
  return syntax(`${spelling} `, 0)?.end === spelling.length;
}

/** `'it\'s'` is safe: a server without backslash escapes refuses it. `'\'; DROP TABLE t; -- '` is not. */
function dependsOnMode(sql: string, usual: Token[]): boolean {
  return OTHER_MODES.some((syntax) => {
    const other = [...tokensOf(sql, syntax)];
    if (other.every(({ end }, position) => end === usual[position]?.end)) return false;

    for (const { kind, start, end } of other) {
      const spelling = sql.slice(start, end);
      if (spelling === ";" || isExecutableComment(spelling)) return true;
      const isStrayBackslash = spelling === "\\" && /['"]/.test(sql.charAt(end));
      if (isStrayBackslash || (kind !== "comment" && !isClosed(spelling, kind, syntax))) return false;
    }
    return true;
  });
}
