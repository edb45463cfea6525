import type { Effect } from "@/lib/db/generated/enums";
import { strictestEffect } from "../effects";
import type { ValuesOf } from "../fields";
import { type Condition, isAlwaysTrue, not } from "./condition";
import { sqlFields } from "./fields";
import type { Statement } from "./trace/query";

export type SqlFacts = ValuesOf<typeof sqlFields>;

export type FunctionNature = "harmless" | "unknown" | "side effect";

interface MergeClause {
  action: string;
  isMatched: boolean;
  own?: Condition;
}

/** Collects what one text does, whichever parser read it. Its lists may hold repeats and capitals. */
export class Reading {
  readonly facts: SqlFacts = mergeFacts([]);
  effect: Effect = "read";
  /** The statements, as far as lineage needs them. */
  statements: Statement[] = [];
  /** What a column can be called when it is really a whole row. */
  readonly #rowNames = new Set<string>();

  atLeast(effect: Effect): void {
    this.effect = strictestEffect([this.effect, effect]);
  }

  addTable(path: string[], { isWritten = false, alias = "" } = {}): void {
    const [name = "", schema] = path.toReversed();
    this.facts.tables.push(name);
    if (schema) this.facts.schemas.push(schema);
    if (isWritten) this.facts.writtenTables.push(name);
    this.#rowNames.add(alias || name);
  }

  addFunction(name: string, nature: FunctionNature): void {
    this.facts.functions.push(name);
    if (nature === "harmless") return;
    this.facts[nature === "unknown" ? "unknownFunctions" : "sideEffectFunctions"].push(name);
    this.atLeast("destructive");
  }

  addWhere(kind: "select" | "update" | "delete", where: Condition | undefined): void {
    if (where && !isAlwaysTrue(where)) return;
    this.facts[where ? "alwaysTrueWhere" : "missingWhere"] = true;
    if (kind !== "select") this.facts.changesEveryRow = true;
  }

  /** The WHERE of each WHEN is the ON, negated for rows without a match, and its own condition. */
  addMerge(on: Condition, clauses: MergeClause[]): void {
    for (const { action } of clauses) {
      if (/^(insert|update|delete)$/.test(action)) this.facts.kinds.push(action);
    }
    const changing = clauses.filter(({ action }) => action === "update" || action === "delete");
    const matched = changing.filter(({ isMatched }) => isMatched);
    const unmatched = changing.filter(({ isMatched }) => !isMatched);
    if (reachesEveryRow(on, matched) || reachesEveryRow(not(on), unmatched)) {
      Object.assign(this.facts, { alwaysTrueWhere: true, changesEveryRow: true });
    }
  }

  /** Anything but a count bounds nothing: SQLite, for one, takes a negative limit as none. */
  addLimit(rows: number): void {
    if (Number.isFinite(rows) && rows >= 0) this.facts.limit = Math.max(this.facts.limit, rows);
    else this.facts.missingLimit = true;
  }

  /** For `SELECT INTO` and row locks, which make a SELECT more than a read. */
  addHazard(fact: "selectInto" | "locksRows" | "writesInCte"): void {
    this.facts[fact] = true;
    this.atLeast("destructive");
  }

  /** Call it last: `SELECT c FROM customers c` names the row before its table. */
  noteWholeRows(): void {
    if (this.facts.columns.some((name) => this.#rowNames.has(name))) this.facts.columns.push("*");
  }

  /** What cannot be seen may be anything that the text mentions, so that hiding it dodges no rule. */
  assumeTheWorst(sql: string): void {
    const words = [...new Set(sql.match(/[\p{L}_][\p{L}\p{M}\p{N}_]*/gu))];
    const { facts } = this;
    for (const list of ["kinds", "tables", "writtenTables", "schemas", "columns", "functions"] as const) {
      facts[list] = facts[list].concat(words);
    }
    facts.kinds.push("unknown");
    facts.columns.push("*");
    Object.assign(facts, { opaque: true, missingWhere: true, missingLimit: true, changesEveryRow: true });
    this.effect = "destructive";
  }
}

/** Each half is judged alone first, so that a long ON is not read again for each of many clauses. */
function reachesEveryRow(join: Condition, clauses: MergeClause[]): boolean {
  if (!isAlwaysTrue(join)) return false;
  return clauses.some(
    ({ own }) => !own || (isAlwaysTrue(own) && isAlwaysTrue({ is: "and", parts: [join, own] })),
  );
}

/** The facts of several texts as one, with each name once and in lower case. */
export function mergeFacts(all: SqlFacts[]): SqlFacts {
  const merged = Object.entries(sqlFields).map(([name, { type }]) => {
    const values = all.map((facts) => facts[name as keyof SqlFacts]);
    if (type === "bool") return [name, values.includes(true)];
    if (type === "list<string>") {
      return [name, [...new Set((values as string[][]).flat().map((text) => text.toLowerCase()))]];
    }
    return [name, (values as number[]).reduce((a, b) => (name === "limit" ? Math.max(a, b) : a + b), 0)];
  });
  return Object.fromEntries(merged);
}
