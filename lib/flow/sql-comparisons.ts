const TOKEN = /'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\$\d+|[\p{L}_][\p{L}\p{N}_]*|[<>!]?=|<>|\S/gu;
/** With any of these, where a string ends depends on the database. */
const UNSURE = /[\\#]|--|\/\*|\$\D/;
const COMPARISONS = new Set(["=", "<>", "!=", "like", "ilike"]);
const CASE_FOLDS = new Set(["lower", "upper"]);
const LONGEST_STATEMENT = 100_000;

interface Operand {
  start: number;
  end: number;
  text: string;
  isCompared: boolean;
}

/**
 * The string literals and placeholders of a statement, and whether each is only compared with something.
 * Anywhere else, as in `SELECT reverse('…')`, a value could come back in a form that masking does not know.
 */
export function operandsOf(sql: string): Operand[] | undefined {
  if (sql.length > LONGEST_STATEMENT) return undefined;
  const tokens = [...sql.matchAll(TOKEN)];
  const isString = (text: string) => text.length > 1 && text.startsWith("'");
  if (tokens.some(([text]) => (isString(text) ? text.includes("\\") : text === "'"))) return undefined;
  if (UNSURE.test(sql.replace(/'[^']*'/g, "''"))) return undefined;

  const wordAt = (position: number) => tokens[position]?.[0].toLowerCase() ?? "";
  const operands: Operand[] = [];
  let isInList = false;
  for (const [position, { 0: text, index: start }] of tokens.entries()) {
    if (!isString(text) && !/^(\?|\$\d+)$/.test(text)) {
      isInList = text === "(" ? wordAt(position - 1) === "in" : isInList && text === ",";
      continue;
    }
    const isFolded = wordAt(position - 1) === "(" && CASE_FOLDS.has(wordAt(position - 2));
    const isCast = wordAt(position + 1) === ":";
    const isCompared = !isCast && (isInList || COMPARISONS.has(wordAt(position - (isFolded ? 3 : 1))));
    operands.push({ start, end: start + text.length, text, isCompared });
  }
  return operands;
}
