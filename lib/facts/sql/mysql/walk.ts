import { cteScope, type IsCte } from "../cte-scope";
import type { FunctionNature, Reading } from "../reading";
import { at, fieldsOf, listAt, textAt, unwrap, verbOf } from "../tree";
import { isObjectName, pathOf } from "./names";
import { columnsTargetedBy } from "./targets";
import { conditionOf, literalOf } from "./where";

const READS = /^(Query|Explain|ExplainTable|Show\w+)$/;
/** These run code that is not in the tree. */
const OPAQUE = /^(Call|Execute|Prepare|Create(Function|Procedure|Trigger))$/;

export class MysqlWalk {
  readonly #reading: Reading;
  readonly #natureOf: (path: string[]) => FunctionNature;

  constructor(reading: Reading, natureOf: (path: string[]) => FunctionNature) {
    this.#reading = reading;
    this.#natureOf = natureOf;
  }

  statement(node: unknown, isCte: IsCte = () => false): void {
    const reading = this.#reading;
    const [type, body] = unwrap(node);
    if (type !== "Query") reading.facts.kinds.push(kindOf(type, body));
    if (!READS.test(type)) reading.atLeast(onlyAdds(type, body) ? "write" : "destructive");
    if (OPAQUE.test(type)) reading.facts.opaque = true;
    if (type === "Query" && !/^(Insert|Update|Delete)$/.test(unwrap(at(body, "body"))[0]))
      reading.addLimit(limitOf(body));
    if (type === "Merge") this.#mergeActions(body);
    if (isUpsert(at(body, "on"))) reading.facts.kinds.push("update");
    if (listAt(body, "operations").some(dropsData)) reading.facts.kinds.push("drop");
    if (type === "Truncate") reading.facts.changesEveryRow = true;
    if (type === "Explain" && at(body, "analyze")) reading.facts.explainAnalyze = true;
    if (type === "Update" || type === "Delete") this.#where(type === "Update" ? "update" : "delete", body);

    for (const name of tablesNamedBy(type, body)) {
      const path = pathOf(name);
      if (path.length > 0) reading.addTable(path, { isWritten: !READS.test(type) });
    }
    for (const name of columnsTargetedBy(type, body)) this.#column([name]);
    this.#children(body, isCte);
  }

  #children(node: unknown, outer: IsCte): void {
    const isCte = at(node, "with", "cte_tables") ? this.#ctes(at(node, "with"), outer) : outer;
    for (const [key, child] of fieldsOf(node)) {
      if (typeof child === "object" && key !== "with" && !isObjectName(child, key))
        this.#field(key, child, isCte);
    }
  }

  #ctes(clause: unknown, outer: IsCte): IsCte {
    const ctes = listAt(clause, "cte_tables");
    const names = ctes.map((cte) => textAt(cte, "alias", "name", "value"));
    const scope = cteScope(names, Boolean(at(clause, "recursive")), outer);
    for (const [position, cte] of ctes.entries()) {
      if (isStatement(at(cte, "query", "body"))) this.#reading.addHazard("writesInCte");
      this.#children(at(cte, "query"), scope(position));
    }
    return scope(ctes.length);
  }

  #field(key: string, node: unknown, isCte: IsCte): void {
    const reading = this.#reading;
    if (key === "statement" || isStatement(node)) {
      this.statement(key === "statement" ? node : unwrap(node)[1], isCte);
      return;
    }

    if (key === "Select") this.#select(node, isCte);
    if (key === "Table") this.#table(node, isCte);
    if (key === "Function") this.#call(at(node, "name"));
    if (key === "Identifier") this.#column([textAt(node, "value")]);
    if (key === "CompoundIdentifier" || key === "ColumnName") this.#column(pathOf(node));
    if (key === "Using") for (const name of listAt(node)) this.#column(pathOf(name));
    if (key === "Wildcard" || key === "QualifiedWildcard") this.#column(["*"]);
    if (key === "locks" && listAt(node).length > 0) reading.addHazard("locksRows");
    if (at(node, "op") === "Assignment") reading.atLeast("destructive");
    if (!["ColumnName", "QualifiedWildcard", "Using"].includes(key)) this.#children(node, isCte);
  }

  #select(select: unknown, isCte: IsCte): void {
    this.#reading.facts.kinds.push("select");
    if (at(select, "into")) this.#reading.addHazard("selectInto");
    // MySQL has no TOP, so `top(1)` calls a stored function.
    if (at(select, "top", "quantity", "Expr")) this.#reading.addFunction("top", "unknown");
    const readsTable = namesIn(at(select, "from")).some((name) => !namesCte(pathOf(name), isCte));
    if (readsTable || at(select, "selection")) this.#where("select", select);
  }

  #where(kind: "select" | "update" | "delete", body: unknown): void {
    const where = at(body, "selection");
    this.#reading.addWhere(kind, where ? conditionOf(where) : undefined);
  }

  #mergeActions(merge: unknown): void {
    const clauses = listAt(merge, "clauses").map((clause) => {
      const own = at(clause, "predicate");
      return {
        action: verbOf(unwrap(at(clause, "action"))[0]),
        isMatched: at(clause, "clause_kind") === "Matched",
        own: own ? conditionOf(own) : undefined,
      };
    });
    this.#reading.addMerge(conditionOf(at(merge, "on")), clauses);
  }

  #table(table: unknown, isCte: IsCte): void {
    const path = pathOf(at(table, "name"));
    if (path.length === 0) this.#reading.facts.opaque = true;
    else if (at(table, "args")) this.#call(at(table, "name"));
    else if (!namesCte(path, isCte)) this.#reading.addTable(path);
  }

  #column(path: string[]): void {
    const name = path.at(-1);
    if (name && !name.startsWith("@")) this.#reading.facts.columns.push(name);
  }

  /** In quotes, some built-in names reach a stored function instead. */
  #call(name: unknown): void {
    const path = pathOf(name).map((part) => part.toLowerCase());
    const nature = this.#natureOf(path);
    const isQuoted = at(name, 0, "Identifier", "quote_style") !== undefined;
    this.#reading.addFunction(path.at(-1) ?? "", isQuoted && nature === "harmless" ? "unknown" : nature);
  }
}

const namesCte = ([first = "", second]: string[], isCte: IsCte) => second === undefined && isCte(first);

/** A write in the place of a query's body, which wraps a whole statement: `{ Delete: { Delete: … } }`. */
function isStatement(node: unknown): boolean {
  return ["Insert", "Update", "Delete", "Merge"].some((type) => at(node, type, type) !== undefined);
}

const dropsData = (operation: unknown) => /^Drop(Column|Partitions)$/.test(unwrap(operation)[0]);

const isUpsert = (on: unknown) => at(on, "DuplicateKeyUpdate") ?? at(on, "OnConflict", "action", "DoUpdate");

function kindOf(type: string, body: unknown): string {
  if (type === "ExplainTable") return "show";
  if (/^(StartTransaction|Commit|Rollback|Savepoint)$/.test(type)) return "transaction";
  if (type === "RenameTable") return "alter";
  return at(body, "replace_into") ? "replace" : verbOf(type);
}

function onlyAdds(type: string, body: unknown): boolean {
  if (type === "Insert") return !["on", "or", "replace_into", "overwrite"].some((key) => at(body, key));
  // Table options can tie the new table to files or to another server.
  const options = JSON.stringify(at(body, "table_options") ?? "");
  return (
    type === "CreateTable" &&
    !at(body, "or_replace") &&
    !/connect|directory|union|federated|spider/i.test(options)
  );
}

/** The tables of a FROM list and its joins, but not those of its subqueries. */
function namesIn(from: unknown): unknown[] {
  return fieldsOf(from).flatMap(([key, child]) => {
    if (key === "Table") return [at(child, "name")];
    return key === "Derived" || key === "join_operator" ? [] : namesIn(child);
  });
}

/** The tables that a statement acts on. Where it joins several, any of them may be written. */
function tablesNamedBy(type: string, body: unknown): unknown[] {
  switch (type) {
    case "Insert":
      return [at(body, "table", "TableName")];
    case "Update":
    case "Merge":
      return namesIn(at(body, "table"));
    case "Delete":
      return namesIn([at(body, "from"), at(body, "using")]);
    case "Truncate":
      return listAt(body, "table_names").map((table) => at(table, "name"));
    case "Drop":
      return /Table|View/.test(textAt(body, "object_type")) ? listAt(body, "names") : [];
    case "RenameTable":
      return listAt(body).flatMap((pair) => [at(pair, "old_name"), at(pair, "new_name")]);
    case "ShowCreate":
      return [at(body, "obj_name")];
    case "ShowColumns":
      return [at(body, "show_options", "show_in", "parent_name")];
    default:
      return [at(body, /(Table|View)$/.test(type) && at(body, "name") ? "name" : "table_name")];
  }
}

function limitOf(query: unknown): number {
  const [, clause] = unwrap(at(query, "limit_clause"));
  const rows = literalOf(at(clause, "limit") ?? at(query, "fetch", "quantity"));
  if (typeof rows === "number" && !at(query, "fetch", "with_ties") && !at(query, "fetch", "percent"))
    return rows;
  const inner = at(query, "body", "Query");
  return inner ? limitOf(inner) : Number.POSITIVE_INFINITY;
}
