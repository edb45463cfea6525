import {
  type Alias,
  type Expression,
  emptyExpression,
  type Item,
  keysIn,
  NO_ALIAS,
  type Query,
  returnedBy,
  rowsOf,
  type Source,
  type Statement,
  selectOf,
  UNKNOWN,
} from "../trace/query";
import { at, fieldsOf, listAt, textAt, unwrap } from "../tree";
import { isObjectName, pathOf } from "./names";

const WRITES = /^(Insert|Update|Delete)$/;
const SHOWS_NOTHING = /^(ExplainTable|Show\w+|StartTransaction|Commit|Rollback|Savepoint|Use)$/;
/** These choose and order rows, and put no value in the result. */
const ONLY_CHOOSES = new Set(["over", "filter", "OrderBy", "Exists", "IsNull", "IsNotNull"]);
/** The parser knows other databases' ways to reshape a result, which are not followed. */
const RESHAPES = ["lateral_views", "exclude", "value_table_mode", "pipe_operators", "for_clause"];
/** The server trims, cuts or respells such an alias, or `prepareMysql` has. It may end up as any name. */
const ALTERED_ALIAS = /^\s|^$|[~\p{C}\u{10000}-\u{10ffff}]| OR |^.{65}/u;

export function outlineMysql(node: unknown): Statement {
  const [type, body] = unwrap(node);
  if (SHOWS_NOTHING.test(type)) return { stores: false };
  // A plan quotes the values of rows that the server has already looked up.
  if (type === "Explain") return { returns: UNKNOWN, stores: true };
  if (type === "Query") return { returns: queryOf(body), stores: WRITES.test(unwrap(at(body, "body"))[0]) };
  return { returns: at(body, "returning") ? writeOf(type, body) : undefined, stores: true };
}

const isSet = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

const reshapes = (node: unknown) => RESHAPES.some((key) => isSet(at(node, key)));

function queryOf(query: unknown): Query {
  if (reshapes(query)) return UNKNOWN;
  const body = bodyOf(at(query, "body"));
  const ctes = listAt(query, "with", "cte_tables").map((cte) => ({
    alias: aliasOf(cte),
    query: queryOf(at(cte, "query")),
  }));
  return ctes.length > 0
    ? { kind: "with", ctes, isRecursive: Boolean(at(query, "with", "recursive")), body }
    : body;
}

function bodyOf(node: unknown): Query {
  const [type, body] = unwrap(node);
  switch (type) {
    case "Query":
      return queryOf(body);
    case "Select":
      if (reshapes(body) || at(body, "into")) return UNKNOWN;
      return selectOf(itemsOf(at(body, "projection")), listAt(body, "from").map(joinOf));
    case "SetOperation": {
      if (/ByName/.test(textAt(body, "set_quantifier"))) return UNKNOWN;
      const sides = at(body, "op") === "Except" ? ["left"] : ["left", "right"];
      return { kind: "union", arms: sides.map((side) => bodyOf(at(body, side))) };
    }
    case "Values":
      return rowsOf(listAt(body, "rows").map((row) => listAt(row, "content").map(expressionOf)));
    default:
      return WRITES.test(type) ? writeOf(type, at(body, type)) : UNKNOWN;
  }
}

function writeOf(type: string, body: unknown): Query {
  const returning = itemsOf(at(body, "returning"));
  if (returning.length === 0) return selectOf([]);
  if (type === "Delete") return selectOf(returning, listAt(unwrap(at(body, "from"))[1]).map(joinOf));
  if (!WRITES.test(type) || at(body, "on") || at(body, "from")) return UNKNOWN;

  const name = pathOf(at(body, "table", "TableName")).at(-1);
  const source = at(body, "source");
  const columns = listAt(body, "columns").map((column) => pathOf(column).at(-1) ?? "");
  const assigned = listAt(body, "assignments").map((assignment): Item => {
    const column = pathOf(at(assignment, "target", "ColumnName")).at(-1);
    const value = expressionOf(at(assignment, "value"));
    return column ? { kind: "value", name: column, value } : { kind: "spread", value };
  });
  return returnedBy({
    target: name ? { kind: "table", name, isStored: true, alias: NO_ALIAS } : joinOf(at(body, "table")),
    from: [],
    inserted: source ? { query: queryOf(source), columns } : undefined,
    assigned,
    rowNames: [],
    returning,
  });
}

function itemsOf(projection: unknown): Item[] {
  return listAt(projection).map((item): Item => {
    const [type, body] = unwrap(item);
    if (type === "ExprWithAlias") {
      const [name, value] = [textAt(body, "alias", "value"), expressionOf(at(body, "expr"))];
      return ALTERED_ALIAS.test(name) ? { kind: "spread", value } : { kind: "value", name, value };
    }
    if (type === "UnnamedExpr")
      return { kind: "value", name: referenceOf(body)?.at(-1), value: expressionOf(body) };

    const qualifier = pathOf(at(body, 0, "ObjectName")).at(-1);
    const options = fieldsOf(type === "Wildcard" ? body : at(body, 1));
    if ((type === "Wildcard" || qualifier) && options.length === 0) return { kind: "star", qualifier };
    return { kind: "spread", value: { ...emptyExpression(), subqueries: [UNKNOWN] } };
  });
}

function joinOf(node: unknown): Source {
  const joins = listAt(node, "joins");
  const first = sourceOf(at(node, "relation"));
  if (joins.length === 0) return first;

  const operators = joins.map((join) => unwrap(at(join, "join_operator")));
  const others = joins.map((join, position) =>
    sourceOf(at(join, "relation"), /Apply/.test(operators[position]?.[0] ?? "")),
  );
  const reorders = operators.some(([, condition]) => /^(Using|Natural)$/.test(unwrap(condition)[0]));
  return { kind: "join", sources: [first, ...others], reorders, otherNames: [], alias: NO_ALIAS };
}

function sourceOf(factor: unknown, isApplied = false): Source {
  const [type, body] = unwrap(factor);
  const alias = aliasOf(body);
  if (type === "Table" && !at(body, "args")) {
    const path = pathOf(at(body, "name"));
    return { kind: "table", name: path.at(-1) ?? "", isStored: path.length > 1, alias };
  }
  if (type === "NestedJoin")
    return {
      kind: "join",
      sources: [joinOf(at(body, "table_with_joins"))],
      reorders: false,
      otherNames: [],
      alias,
    };
  if (/^(Table|JsonTable|UNNEST|Function|TableFunction)$/.test(type))
    return { kind: "function", value: expressionOf(body), alias };
  const query = type === "Derived" ? queryOf(at(body, "subquery")) : UNKNOWN;
  return { kind: "query", query, isLateral: isApplied || Boolean(at(body, "lateral")), alias };
}

function aliasOf(node: unknown): Alias {
  const columns = listAt(node, "alias", "columns").map((column) => textAt(column, "name", "value"));
  return { name: textAt(node, "alias", "name", "value"), columns };
}

/** In some modes, what stands in double quotes is a column. Parentheses and a plus sign leave a column its name. */
function referenceOf(node: unknown): string[] | undefined {
  const [type, body] = unwrap(node);
  if (type === "Nested") return referenceOf(body);
  if (type === "UnaryOp" && at(body, "op") === "Plus") return referenceOf(at(body, "expr"));
  if (type === "CompoundIdentifier") return pathOf(body);
  const name =
    type === "Identifier" ? textAt(body, "value") : textAt(node, "Value", "value", "DoubleQuotedString");
  return name ? [name] : undefined;
}

function expressionOf(node: unknown): Expression {
  const expression = { ...emptyExpression(), isPlain: Boolean(referenceOf(node) ?? at(node, "Subquery")) };
  collect(node, expression);
  return expression;
}

function collect(node: unknown, into: Expression): void {
  const reference = referenceOf(node);
  if (reference) {
    // A variable holds whatever any part of any statement has put in it.
    if (/^@[^@]|^@$/.test(reference[0] ?? "")) into.subqueries.push(UNKNOWN);
    else into.references.push(reference);
  } else if (at(node, "body")) into.subqueries.push(queryOf(node));
  else if (node === "Wildcard" || at(node, "Wildcard") || at(node, "QualifiedWildcard"))
    into.references.push(["*"]);
  else if (
    pathOf(at(node, "Function", "name"))
      .join(".")
      .toLowerCase() !== "count"
  ) {
    const path = textAt(node, "SingleQuotedString");
    if (path.startsWith("$")) for (const key of keysIn(path)) into.keys.push(key);
    for (const [key, child] of fieldsOf(node)) {
      if (!ONLY_CHOOSES.has(key) && !isObjectName(child, key)) collect(child, into);
    }
  }
}
