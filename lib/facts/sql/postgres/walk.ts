import { cteScope, type IsCte } from "../cte-scope";
import type { FunctionNature, Reading } from "../reading";
import { at, fieldsOf, listAt, textAt, unwrap, verbOf } from "../tree";
import { HIDES_SQL } from "./functions";
import { pathOf } from "./names";
import { columnsTargetedBy } from "./targets";
import { conditionOf, literalOf } from "./where";

const READS = /^(Select|Explain|VariableShow)Stmt$/;
/** These run code that is not in the tree. */
const OPAQUE = /^(Do|Call|Execute|CreateFunction)Stmt$/;
/** The fields in which a statement names the relation that it acts on. */
const TARGETS = new Set(["relation", "relations", "rel", "view", "sequence"]);
const RELATION_TYPES = /^OBJECT_(TABLE|VIEW|MATVIEW|FOREIGN_TABLE)$/;
const MISNAMED = new Map([
  ["IndexStmt", "create"],
  ["ViewStmt", "create"],
  ["RuleStmt", "create"],
  ["DefineStmt", "create"],
  ["CompositeTypeStmt", "create"],
  ["CreatedbStmt", "create"],
  ["DropdbStmt", "drop"],
  ["RenameStmt", "alter"],
  ["CheckPointStmt", "checkpoint"],
]);

interface Place {
  isCte: IsCte;
  isInCte: boolean;
  /** Nothing named here is written: it is within a plain EXPLAIN, or the table of a `COPY TO`. */
  isUntouched: boolean;
}

export class PostgresWalk {
  readonly #reading: Reading;
  readonly #natureOf: (path: string[]) => FunctionNature;

  constructor(reading: Reading, natureOf: (path: string[]) => FunctionNature) {
    this.#reading = reading;
    this.#natureOf = natureOf;
  }

  statement(raw: unknown): void {
    const select = at(raw, "stmt", "SelectStmt");
    if (select) this.#reading.addLimit(limitOf(select));
    this.#children(at(raw, "stmt"), { isCte: () => false, isInCte: false, isUntouched: false });
  }

  #children(node: unknown, outer: Place): void {
    const place = at(node, "withClause") ? this.#ctes(at(node, "withClause"), outer) : outer;
    for (const [key, child] of fieldsOf(node)) {
      if (typeof child === "object" && key !== "withClause") this.#field(key, child, place);
    }
  }

  #ctes(clause: unknown, outer: Place): Place {
    const ctes = listAt(clause, "ctes").map((cte) => at(cte, "CommonTableExpr"));
    const scope = cteScope(
      ctes.map((cte) => textAt(cte, "ctename")),
      Boolean(at(clause, "recursive")),
      outer.isCte,
    );
    for (const [position, cte] of ctes.entries()) {
      this.#children(cte, { ...outer, isCte: scope(position), isInCte: true });
    }
    return { ...outer, isCte: scope(ctes.length) };
  }

  #field(key: string, node: unknown, place: Place): void {
    // The arms of a UNION come without their type.
    const isArm = (key === "larg" || key === "rarg") && at(node, "limitOption") !== undefined;
    if (isArm || /^[A-Z]\w+Stmt$/.test(key)) {
      this.#children(node, this.#enter(isArm ? "SelectStmt" : key, node, place));
    } else if (at(node, "relname")) {
      this.#table(node, TARGETS.has(key), place);
    } else if (key === "relations" || key === "rels") {
      for (const item of listAt(node))
        this.#table(at(item, "RangeVar") ?? at(unwrap(item)[1], "relation"), true, place);
    } else if (key === "lockingClause") {
      this.#reading.addHazard("locksRows");
    } else {
      this.#names(key, node);
      this.#children(node, place);
    }
  }

  /** Notes a statement, and gives the place of what is inside it. */
  #enter(type: string, body: unknown, place: Place): Place {
    const reading = this.#reading;
    const kind = kindOf(type, body);
    reading.facts.kinds.push(kind);
    if (OPAQUE.test(type)) reading.facts.opaque = true;
    if (!READS.test(type) && !(place.isUntouched && /^(insert|update|delete|merge)$/.test(kind))) {
      reading.atLeast(onlyAdds(type, body) ? "write" : "destructive");
      if (place.isInCte) reading.addHazard("writesInCte");
    }

    if (kind === "select" || kind === "update" || kind === "delete") this.#where(kind, body, place);
    if (kind === "merge") this.#mergeActions(body);
    if (isUpsert(body)) reading.facts.kinds.push("update");
    if (listAt(body, "cmds").some(dropsColumn)) reading.facts.kinds.push("drop");
    if (kind === "truncate") reading.facts.changesEveryRow = true;
    if (at(body, "intoClause")) reading.addHazard("selectInto");
    if (RELATION_TYPES.test(textAt(body, "removeType"))) {
      for (const name of listAt(body, "objects"))
        reading.addTable(pathOf(at(name, "List", "items")), { isWritten: true });
    }
    for (const name of columnsTargetedBy(type, body)) reading.facts.columns.push(name);
    if (kind === "copy" && at(body, "relation")) reading.facts.columns.push("*");

    if (kind === "copy" && !at(body, "is_from"))
      return { ...place, isUntouched: Boolean(at(body, "relation")) };
    if (kind !== "explain") return place;
    const runs = listAt(body, "options").some((option) => at(option, "DefElem", "defname") === "analyze");
    if (runs) reading.facts.explainAnalyze = true;
    return { ...place, isUntouched: !runs };
  }

  #where(kind: "select" | "update" | "delete", body: unknown, place: Place): void {
    const where = at(body, "whereClause");
    const ownCtes = listAt(body, "withClause", "ctes").map((cte) => at(cte, "CommonTableExpr", "ctename"));
    const isTable = (item: unknown): boolean => {
      const [type, from] = unwrap(item);
      if (type === "JoinExpr") return isTable(at(from, "larg")) || isTable(at(from, "rarg"));
      if (type !== "RangeVar") return type === "RangeTableSample";
      return !namesCte(from, (name) => ownCtes.includes(name) || place.isCte(name));
    };
    if (where) this.#reading.addWhere(kind, conditionOf(where));
    else if (kind !== "select" || listAt(body, "fromClause").some(isTable))
      this.#reading.addWhere(kind, undefined);
  }

  #mergeActions(merge: unknown): void {
    const clauses = listAt(merge, "mergeWhenClauses").map((node) => {
      const [, clause] = unwrap(node);
      const own = at(clause, "condition");
      return {
        action: textAt(clause, "commandType").replace("CMD_", "").toLowerCase(),
        isMatched: at(clause, "matchKind") === "MERGE_WHEN_MATCHED",
        own: own ? conditionOf(own) : undefined,
      };
    });
    this.#reading.addMerge(conditionOf(at(merge, "joinCondition")), clauses);
  }

  /** What a statement writes is never a CTE, whatever its name. */
  #table(node: unknown, isTarget: boolean, place: Place): void {
    if (!at(node, "relname") || (!isTarget && namesCte(node, place.isCte))) return;
    this.#reading.addTable([textAt(node, "schemaname"), textAt(node, "relname")], {
      isWritten: isTarget && !place.isUntouched,
      alias: textAt(node, "alias", "aliasname"),
    });
    // `customers AS c(a, b)` reaches columns without naming them.
    if (at(node, "alias", "colnames")) this.#reading.facts.columns.push("*");
  }

  #names(key: string, node: unknown): void {
    const { columns } = this.#reading.facts;
    switch (key) {
      case "ColumnRef": {
        const path = pathOf(at(node, "fields"));
        const name = path.at(-1) || "*";
        columns.push(name);
        // `pid.pg_cancel_backend` calls that function, if `pid` names a function's result.
        if (path.length > 1 && this.#natureOf([name]) === "side effect") this.#call([name]);
        return;
      }
      case "indirection":
        // `(value).name` is a field or a call, and only the database knows which.
        for (const name of pathOf(node).filter(Boolean)) this.#call([name]);
        return;
      case "funcname":
        this.#call(pathOf(node));
        return;
      case "usingClause":
        for (const name of pathOf(node).filter(Boolean)) columns.push(name);
        return;
      case "name":
      case "operName":
      case "useOp": {
        // `OPERATOR(app.+)` is somebody's own function.
        const path = pathOf(node);
        if (path.length > 1 && path[0] !== "pg_catalog") this.#call(path);
      }
    }
  }

  #call(path: string[]): void {
    const name = path.at(-1) ?? "";
    this.#reading.addFunction(name, this.#natureOf(path));
    if (HIDES_SQL.test(name)) this.#reading.facts.opaque = true;
  }
}

const namesCte = (table: unknown, isCte: IsCte) =>
  !at(table, "schemaname") && isCte(textAt(table, "relname"));

const dropsColumn = (command: unknown) => at(command, "AlterTableCmd", "subtype") === "AT_DropColumn";

const isUpsert = (body: unknown) => at(body, "onConflictClause", "action") === "ONCONFLICT_UPDATE";

function kindOf(type: string, body: unknown): string {
  if (type.startsWith("Grant") && !at(body, "is_grant")) return "revoke";
  return MISNAMED.get(type) ?? verbOf(type);
}

function onlyAdds(type: string, body: unknown): boolean {
  if (type === "InsertStmt") return !isUpsert(body);
  // A child or partition changes what its parent holds.
  if (type === "CreateStmt") return !at(body, "inhRelations");
  return type === "CreateTableAsStmt";
}

/** `LIMIT ALL`, `LIMIT NULL`, a parameter and `WITH TIES` bound nothing that can be known. */
function limitOf(select: unknown): number {
  const rows = literalOf(at(select, "limitCount"));
  if (typeof rows === "number" && at(select, "limitOption") !== "LIMIT_OPTION_WITH_TIES") return rows;
  return at(select, "larg")
    ? limitOf(at(select, "larg")) + limitOf(at(select, "rarg"))
    : Number.POSITIVE_INFINITY;
}
