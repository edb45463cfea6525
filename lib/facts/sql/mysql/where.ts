import { type Condition, comparison, not, type Operand, test } from "../condition";
import { at, hasColumn, type Shapes, spell, textAt, unwrap } from "../tree";

const SHAPES: Shapes = {
  subquery: "Select",
  // The name of a function or table is an identifier too, and so is a variable.
  isColumn(key, node) {
    if (key === "name") return false;
    if (key === "Identifier") return !textAt(node, "value").startsWith("@");
    return key === "CompoundIdentifier" || undefined;
  },
};

const OPERATORS = new Map(
  Object.entries({ Eq: "=", Spaceship: "=", NotEq: "<>", Lt: "<", LtEq: "<=", Gt: ">", GtEq: ">=" }),
);

export function conditionOf(node: unknown): Condition {
  const [type, body] = unwrap(node);
  switch (type) {
    case "Nested":
    case "IsTrue":
    case "IsNotFalse":
      return conditionOf(body);
    case "IsNull":
      return test(operandOf(body), "null");
    case "IsNotNull":
      return not(test(operandOf(body), "null"));
    case "Like": {
      const operator = at(body, "negated") ? "not like" : "like";
      return comparison(operandOf(at(body, "expr")), operator, operandOf(at(body, "pattern")));
    }
    case "UnaryOp":
      if (at(body, "op") === "Not") return not(conditionOf(at(body, "expr")));
      break;
    case "BinaryOp":
      return binary(textAt(body, "op"), at(body, "left"), at(body, "right"));
  }
  return test(operandOf(node));
}

function binary(operator: string, left: unknown, right: unknown): Condition {
  if (operator === "And" || operator === "Or") {
    return { is: operator === "And" ? "and" : "or", parts: [conditionOf(left), conditionOf(right)] };
  }
  return comparison(operandOf(left), OPERATORS.get(operator) ?? operator, operandOf(right));
}

function operandOf(node: unknown): Operand {
  if (at(node, "Nested")) return operandOf(at(node, "Nested"));
  return {
    hasColumn: hasColumn(node, SHAPES),
    spelling: spell(node, SHAPES)?.toLowerCase().replaceAll(',"quote_style":"`"', ""),
    literal: literalOf(node),
  };
}

export function literalOf(node: unknown): Operand["literal"] {
  const [type, value] = unwrap(at(node, "Value", "value"));
  if (type === "Number") return Number(at(value, 0));
  if (type === "Boolean") return Number(value);
  return type.endsWith("QuotedString") ? String(value) : undefined;
}
