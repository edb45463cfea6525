import { at, listAt, textAt, unwrap } from "../tree";

/** A part that is no name, such as `*`, is empty. */
export const pathOf = (names: unknown) => listAt(names).map((name) => textAt(name, "String", "sval"));

const NAMELESS = "?column?";

const FIXED_NAMES = new Map([
  ["A_ArrayExpr", "array"],
  ["CoalesceExpr", "coalesce"],
  ["RowExpr", "row"],
  ["GroupingFunc", "grouping"],
  ["XmlSerialize", "xmlserialize"],
  ["JsonObjectConstructor", "json_object"],
  ["JsonArrayConstructor", "json_array"],
  ["JsonObjectAgg", "json_objectagg"],
  ["JsonArrayAgg", "json_arrayagg"],
]);

interface Naming {
  name: string | undefined;
  /** A cast or a CASE around it gives its own name instead. */
  isWeak?: boolean;
}

/** What PostgreSQL calls an output that has no alias. Undefined for the rare kinds that are not covered here. */
export const madeUpName = (expression: unknown): string | undefined => namingOf(expression).name;

function namingOf(node: unknown): Naming {
  const [type, body] = unwrap(node);
  const orElse = (inner: unknown, name: string | undefined): Naming => {
    const naming = inner ? namingOf(inner) : undefined;
    return naming && !naming.isWeak ? naming : { name, isWeak: true };
  };

  switch (type) {
    case "ColumnRef":
      return { name: pathOf(at(body, "fields")).findLast(Boolean) };
    case "A_Indirection": {
      const field = pathOf(at(body, "indirection")).findLast(Boolean);
      return field ? { name: field } : namingOf(at(body, "arg"));
    }
    case "FuncCall":
      return { name: pathOf(at(body, "funcname")).at(-1) };
    case "TypeCast":
      return orElse(at(body, "arg"), pathOf(at(body, "typeName", "names")).at(-1));
    case "CaseExpr":
      return orElse(at(body, "defresult"), "case");
    case "CollateClause":
      return namingOf(at(body, "arg"));
    case "MinMaxExpr":
      return { name: at(body, "op") === "IS_GREATEST" ? "greatest" : "least" };
    case "SQLValueFunction":
    case "XmlExpr":
    case "JsonFuncExpr":
      return namingByOperation(textAt(body, "op"));
    case "SubLink":
      return subqueryNaming(body);
    case "A_Expr":
      return at(body, "kind") === "AEXPR_NULLIF" ? { name: "nullif" } : { name: NAMELESS, isWeak: true };
    case "A_Const":
    case "ParamRef":
    case "BoolExpr":
    case "NullTest":
    case "BooleanTest":
      return { name: NAMELESS, isWeak: true };
    default:
      return { name: FIXED_NAMES.get(type) };
  }
}

/** Such as `SVFOP_CURRENT_TIME_N`, `IS_XMLFOREST` and `JSON_VALUE_OP`. */
function namingByOperation(operation: string): Naming {
  if (operation === "IS_DOCUMENT") return { name: NAMELESS, isWeak: true };
  return { name: operation.replace(/^(SVFOP|IS)_|_(N|OP)$/g, "").toLowerCase() };
}

function subqueryNaming(link: unknown): Naming {
  const kind = textAt(link, "subLinkType");
  if (kind === "EXISTS_SUBLINK") return { name: "exists" };
  if (kind === "ARRAY_SUBLINK") return { name: "array" };
  if (kind !== "EXPR_SUBLINK") return { name: NAMELESS, isWeak: true };

  const target = at(link, "subselect", "SelectStmt", "targetList", 0, "ResTarget");
  const steps = at(target, "val", "ColumnRef", "fields") ?? at(target, "val", "A_Indirection", "indirection");
  if (!target || at(listAt(steps).at(-1), "A_Star")) return { name: undefined };
  return { name: textAt(target, "name") || madeUpName(at(target, "val")) };
}
