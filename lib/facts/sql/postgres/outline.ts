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
import { madeUpName, pathOf } from "./names";

const WRITES = /^(Insert|Update|Delete|Merge)Stmt$/;
const SHOWS_NOTHING = /^(Transaction|Explain|VariableSet|VariableShow)Stmt$/;
const SHOWS_ROWS = /^(Copy|Fetch)Stmt$/;
/** These choose and order rows, and put no value in the result. */
const ONLY_CHOOSES = new Set(["over", "agg_filter", "agg_order", "NullTest"]);
const PICKS_FROM_JSON = /^(->>?|#>>?|jsonb?_(extract_path|object_field|path_query)\w*)$/;

/** `isPostgres`: the server is known to be PostgreSQL, so its names for outputs are known too. */
export class PostgresOutline {
  readonly #isPostgres: boolean;

  constructor({ isPostgres }: { isPostgres: boolean }) {
    this.#isPostgres = isPostgres;
  }

  statement(raw: unknown): Statement {
    const node = at(raw, "stmt");
    const [type, body] = unwrap(node);
    if (SHOWS_NOTHING.test(type)) return { stores: type === "ExplainStmt" };
    if (SHOWS_ROWS.test(type)) return { returns: UNKNOWN, stores: true };
    if (type !== "SelectStmt" || at(body, "intoClause"))
      return { returns: at(body, "returningClause") ? this.#query(node) : undefined, stores: true };
    const ctes = listAt(body, "withClause", "ctes");
    const stores = ctes.some((cte) => WRITES.test(unwrap(at(cte, "CommonTableExpr", "ctequery"))[0]));
    return { returns: this.#query(node), stores };
  }

  #query(node: unknown): Query {
    const [type, body] = unwrap(node);
    if (type === "MergeStmt") return UNKNOWN;
    const query = type === "SelectStmt" ? this.#select(body) : this.#write(body);
    const clause = at(body, "withClause");
    if (!clause) return query;

    const ctes = listAt(clause, "ctes").map((wrapped) => {
      const cte = at(wrapped, "CommonTableExpr");
      return {
        alias: { name: textAt(cte, "ctename"), columns: pathOf(at(cte, "aliascolnames")) },
        query: this.#query(at(cte, "ctequery")),
        addsColumns: Boolean(at(cte, "search_clause") ?? at(cte, "cycle_clause")),
      };
    });
    return { kind: "with", ctes, isRecursive: Boolean(at(clause, "recursive")), body: query };
  }

  #select(select: unknown): Query {
    if (at(select, "larg")) {
      // EXCEPT returns no row of its second query.
      const sides = at(select, "op") === "SETOP_EXCEPT" ? ["larg"] : ["larg", "rarg"];
      return { kind: "union", arms: sides.map((side) => this.#query({ SelectStmt: at(select, side) })) };
    }
    const rows = listAt(select, "valuesLists").map((row) => listAt(row, "List", "items"));
    if (rows.flat().some(isExpanded)) return UNKNOWN;
    if (rows.length > 0) return rowsOf(rows.map((row) => row.map((cell) => this.#expression(cell))));
    return selectOf(this.#items(at(select, "targetList")), this.#sources(at(select, "fromClause")));
  }

  #write(body: unknown): Query {
    const relation = at(body, "relation");
    const source = at(body, "selectStmt");
    const columns = listAt(body, "cols").map((column) => textAt(column, "ResTarget", "name"));
    const options = listAt(body, "returningClause", "options");
    return returnedBy({
      target: { kind: "table", name: textAt(relation, "relname"), isStored: true, alias: aliasOf(relation) },
      from: this.#sources(at(body, "fromClause") ?? at(body, "usingClause")),
      inserted: source ? { query: this.#query(source), columns } : undefined,
      assigned: this.#items(at(body, "targetList") ?? at(body, "onConflictClause", "targetList")),
      rowNames: ["old", "new", ...options.map((option) => textAt(option, "ReturningOption", "value"))],
      returning: this.#items(at(body, "returningClause", "exprs")),
    });
  }

  #items(targets: unknown): Item[] {
    return listAt(targets).map((target): Item => {
      const node = at(target, "ResTarget", "val");
      const path = pathOf(at(node, "ColumnRef", "fields"));
      if (path.at(-1) === "") return { kind: "star", qualifier: path.at(-2) };
      const value = this.#expression(node);
      if (isExpanded(node)) return { kind: "spread", value };

      const name = textAt(target, "ResTarget", "name") || path.at(-1);
      // This parser cuts a long name short, and another server may trim one.
      if (name && !this.#isPostgres && (Buffer.byteLength(name) >= 60 || /^\s/.test(name)))
        return { kind: "spread", value };
      if (name) return { kind: "value", name, value };
      const madeUp = madeUpName(node);
      return madeUp
        ? { kind: "value", name: madeUp, value, isGuess: !this.#isPostgres }
        : { kind: "spread", value };
    });
  }

  #sources(list: unknown): Source[] {
    return listAt(list).map((item) => this.#source(item));
  }

  #source(item: unknown): Source {
    const [type, body] = unwrap(item);
    const alias = aliasOf(body);
    switch (type) {
      case "RangeVar":
        return {
          kind: "table",
          name: textAt(body, "relname"),
          isStored: Boolean(at(body, "schemaname")),
          alias,
        };
      case "RangeTableSample":
        return this.#source(at(body, "relation"));
      case "RangeSubselect":
        return {
          kind: "query",
          query: this.#query(at(body, "subquery")),
          isLateral: Boolean(at(body, "lateral")),
          alias,
        };
      case "JoinExpr":
        return {
          kind: "join",
          sources: this.#sources([at(body, "larg"), at(body, "rarg")]),
          reorders: Boolean(at(body, "usingClause") ?? at(body, "isNatural")),
          otherNames: [textAt(body, "join_using_alias", "aliasname")],
          alias,
        };
      default: {
        const name = alias.name || (madeUpName(at(body, "functions", 0, "List", "items", 0)) ?? "");
        return { kind: "function", value: this.#expression(body), alias: { ...alias, name } };
      }
    }
  }

  #expression(node: unknown): Expression {
    const isPlain = Boolean(at(node, "ColumnRef")) || at(node, "SubLink", "subLinkType") === "EXPR_SUBLINK";
    const expression = { ...emptyExpression(), isPlain };
    this.#collect(node, expression);
    return expression;
  }

  #collect(node: unknown, into: Expression): void {
    for (const [key, child] of fieldsOf(node)) {
      // `mode() WITHIN GROUP (ORDER BY email)` returns one of the values that it orders.
      const isOrderedSet = key === "agg_order" && at(node, "agg_within_group");
      if (typeof child !== "object" || (ONLY_CHOOSES.has(key) && !isOrderedSet) || showsNoValue(key, child))
        continue;
      if (key === "ColumnRef") into.references.push(pathOf(at(child, "fields")).map((part) => part || "*"));
      else if (key === "subselect") into.subqueries.push(this.#query(child));
      else this.#collect(child, into);
      for (const picked of keysPickedBy(key, child)) into.keys.push(picked);
    }
  }
}

function aliasOf(node: unknown): Alias {
  const alias = at(node, "alias");
  return alias ? { name: textAt(alias, "aliasname"), columns: pathOf(at(alias, "colnames")) } : NO_ALIAS;
}

/** `c.*` and `(value).*` stand for several columns. */
function isExpanded(node: unknown): boolean {
  const steps = listAt(at(node, "ColumnRef", "fields") ?? at(node, "A_Indirection", "indirection"));
  return at(steps.at(-1), "A_Star") !== undefined;
}

function showsNoValue(type: string, body: unknown): boolean {
  if (type === "FuncCall") return /^(pg_catalog\.)?count$/.test(pathOf(at(body, "funcname")).join("."));
  return type === "SubLink" && at(body, "subLinkType") === "EXISTS_SUBLINK";
}

function keysPickedBy(type: string, body: unknown): string[] {
  const constantsIn = (nodes: unknown[]) =>
    nodes.flatMap((node) => keysIn(textAt(node, "A_Const", "sval", "sval")));
  if (type === "indirection")
    return [
      ...pathOf(body).filter(Boolean),
      ...constantsIn(listAt(body).map((step) => at(step, "A_Indices", "uidx"))),
    ];
  const operation = pathOf(at(body, "name") ?? at(body, "funcname")).at(-1) ?? "";
  return PICKS_FROM_JSON.test(operation) ? constantsIn([at(body, "rexpr"), ...listAt(body, "args")]) : [];
}
