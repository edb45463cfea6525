import { type Condition, comparison, not, type Operand, test } from "../condition";
import { at, hasColumn, listAt, type Shapes, spell, textAt, unwrap } from "../tree";

const SHAPES: Shapes = {
  subquery: "SubLink",
  position: /location$|list_(start|end)$/,
  isColumn: (key, node) => (key === "ColumnRef" ? !at(listAt(node, "fields").at(-1), "A_Star") : undefined),
};

const OPERATORS = new Map([
  ["~~", "like"],
  ["~~*", "like"],
  ["!~~", "not like"],
  ["!~~*", "not like"],
]);

export function conditionOf(node: unknown): Condition {
  const [type, body] = unwrap(node);
  switch (type) {
    case "BoolExpr": {
      if (at(body, "boolop") === "NOT_EXPR") return not(conditionOf(at(body, "args", 0)));
      const parts = listAt(body, "args").map(conditionOf);
      return { is: at(body, "boolop") === "AND_EXPR" ? "and" : "or", parts };
    }
    case "NullTest": {
      const isNull = test(operandOf(at(body, "arg")), "null");
      return at(body, "nulltesttype") === "IS_NULL" ? isNull : not(isNull);
    }
    case "BooleanTest":
      if (/^IS_(TRUE|NOT_FALSE)$/.test(textAt(body, "booltesttype"))) return conditionOf(at(body, "arg"));
      break;
    case "A_Const":
      if (at(body, "boolval")) return { is: at(body, "boolval", "boolval") ? "true" : "false" };
      break;
    case "CurrentOfExpr":
      return { is: "varies" };
    case "A_Expr":
      return comparisonOf(body) ?? test(operandOf(node));
  }
  return test(operandOf(node));
}

function comparisonOf(body: unknown): Condition | undefined {
  const kind = textAt(body, "kind");
  const symbol = textAt(body, "name", 0, "String", "sval");
  if (!at(body, "lexpr") || !/^AEXPR_(OP|I?LIKE|(NOT_)?DISTINCT)$/.test(kind)) return undefined;
  const operator = kind === "AEXPR_DISTINCT" ? "<>" : (OPERATORS.get(symbol) ?? symbol);
  return comparison(operandOf(at(body, "lexpr")), operator, operandOf(at(body, "rexpr")));
}

function operandOf(node: unknown): Operand {
  return { hasColumn: hasColumn(node, SHAPES), spelling: spell(node, SHAPES), literal: literalOf(node) };
}

/** The parser leaves out a value that is zero or empty. */
export function literalOf(node: unknown): Operand["literal"] {
  const constant = at(node, "A_Const");
  if (at(constant, "ival")) return Number(at(constant, "ival", "ival") ?? 0);
  if (at(constant, "fval")) return Number(at(constant, "fval", "fval"));
  return at(constant, "sval") ? textAt(constant, "sval", "sval") : undefined;
}
