/** A WHERE clause, reduced to what shows whether it filters anything. */
export type Condition =
  | { is: "and" | "or"; parts: Condition[] }
  | { is: "not"; part: Condition }
  | { is: Truth /** Equal for tests that are written alike. */; spelling?: string };

/** `fixed`: the same for every row, though which way is not known. */
type Truth = "true" | "false" | "fixed" | "varies";

export interface Operand {
  hasColumn: boolean;
  /** Equal for operands that are written alike. */
  spelling: string | undefined;
  /** A plain number or string. */
  literal: number | string | undefined;
}

export function isAlwaysTrue(condition: Condition): boolean {
  const truth = truthOf(condition);
  return truth === "true" || truth === "fixed";
}

export const not = (part: Condition): Condition => (part.is === "not" ? part.part : { is: "not", part });

/** An expression that is not taken apart any further. */
export function test({ hasColumn, spelling, literal }: Operand, name = ""): Condition {
  if (name === "" && typeof literal === "number") return { is: literal === 0 ? "false" : "true" };
  return { is: hasColumn ? "varies" : "fixed", spelling: spelling && name + spelling };
}

const OPPOSITES: Record<string, string> = { "<>": "=", ">=": "<", "<=": ">", "not like": "like" };

/** NULL is left aside: `id = id` misses rows without an id, but is no filter. */
export function comparison(left: Operand, operator: string, right: Operand): Condition {
  const opposite = Object.hasOwn(OPPOSITES, operator) && OPPOSITES[operator];
  if (opposite) return not(comparison(left, opposite, right));

  const isSame = left.spelling !== undefined && left.spelling === right.spelling;
  if (isSame && ["=", "like"].includes(operator)) return { is: "true" };
  if (isSame && ["<", ">"].includes(operator)) return { is: "false" };
  if (operator === "like" && /^%+$/.test(String(right.literal))) return { is: "true" };
  if (operator === "=" && typeof left.literal === "number" && typeof right.literal === "number") {
    return { is: left.literal === right.literal ? "true" : "false" };
  }
  return {
    is: left.hasColumn || right.hasColumn ? "varies" : "fixed",
    spelling: left.spelling && right.spelling && left.spelling + operator + right.spelling,
  };
}

const NEGATED: Record<Truth, Truth> = { true: "false", false: "true", fixed: "fixed", varies: "varies" };
/** The first that any part has is the whole's. One fixed alternative is enough to let every row through. */
const PRECEDENCE: Record<"and" | "or", Truth[]> = {
  and: ["false", "varies", "fixed", "true"],
  or: ["true", "fixed", "varies", "false"],
};

function truthOf(condition: Condition, isNegated = false): Truth {
  if (condition.is === "not") return truthOf(condition.part, !isNegated);
  if (!("parts" in condition)) return isNegated ? NEGATED[condition.is] : condition.is;

  const joiner = (condition.is === "or") === isNegated ? "and" : "or";
  const parts = flatten(condition, condition.is);
  if (holdsOpposites(parts)) return joiner === "or" ? "true" : "false";
  const truths = new Set(parts.map((part) => truthOf(part, isNegated)));
  return PRECEDENCE[joiner].find((truth) => truths.has(truth)) ?? "fixed";
}

function flatten(condition: Condition, joiner: "and" | "or", into: Condition[] = []): Condition[] {
  if (condition.is !== joiner || !("parts" in condition)) into.push(condition);
  else for (const part of condition.parts) flatten(part, joiner, into);
  return into;
}

function holdsOpposites(parts: Condition[]): boolean {
  const spellingOf = (part: Condition) => ("spelling" in part ? part.spelling : undefined);
  const plain = new Set(parts.map(spellingOf).filter(Boolean));
  return parts.some((part) => part.is === "not" && plain.has(spellingOf(part.part)));
}
