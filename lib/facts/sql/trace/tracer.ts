import { cteScope } from "../cte-scope";
import type { Cte, Expression, Item, Query, Source } from "./query";
import {
  addByName,
  type Column,
  type ColumnsByName,
  emptyRelation,
  flowOf,
  isSameName,
  openRelation,
  type Relation,
  type Relations,
  Untraceable,
  type Value,
} from "./relation";

interface Scope {
  /** What the FROM list has brought into view so far. A nameless one cannot qualify a column. */
  visible: { name: string; relation: Relation }[];
  cte?(
    name: string,
  ): { relation: Relation /** No table can be meant instead. */; isSure: boolean } | undefined;
  /** The outputs so far, which databases other than PostgreSQL let later ones use. */
  outputs?: ColumnsByName;
  outer?: Scope;
}

/** PostgreSQL reads `c.to_json` as `to_json(c)`. These are its functions that show a row. */
const SHOWS_ROW =
  /^((row_)?to_jsonb?|jsonb?_(agg\w*|build_array)|array_agg|concat|quote_\w+|record_\w+|any\w+|min|max|hstore)$/i;

/**
 * Follows values through a query. It does not know the tables' columns, so a name stands for everything that it
 * could mean: in each table in view, and in each enclosing query.
 */
export class Tracer {
  readonly #relations: Relations;
  readonly #isPostgres: boolean;

  constructor(relations: Relations, { isPostgres }: { isPostgres: boolean }) {
    this.#relations = relations;
    this.#isPostgres = isPostgres;
  }

  query(query: Query, outer?: Scope): Relation {
    switch (query.kind) {
      case "select":
        return this.#select(query.from, query.items, outer);
      case "union":
        return query.arms
          .map((arm) => this.query(arm, outer))
          .reduce((upper, lower) => this.#relations.stacked(upper, lower));
      case "with":
        return this.query(query.body, this.#withCtes(query.ctes, query.isRecursive, outer));
      case "unknown":
        throw new Untraceable();
    }
  }

  #withCtes(ctes: Cte[], isRecursive: boolean, outer?: Scope): Scope {
    const relations = ctes.map(emptyRelation);
    const names = ctes.map(({ alias }) => alias.name);
    const positions = new Map(names.map((name, position) => [name.toLowerCase(), position]));
    if (positions.size < names.length) throw new Untraceable();
    const isDeclaredAt = cteScope(names, isRecursive, () => false);
    let looksAhead = false;

    const scopeAt = (position: number): Scope => ({
      visible: [],
      outer,
      cte: (name) => {
        const found = positions.get(name.toLowerCase());
        const isSure = isDeclaredAt(position)(name);
        // Other databases may ignore letter case, or recurse without being told to.
        if (found === undefined || (!isSure && this.#isPostgres)) return undefined;
        if (found >= position) looksAhead = true;
        return { relation: relations[found] as Relation, isSure };
      },
    });

    // A recursive CTE can move a value one column along in each round, so go on until nothing more moves.
    for (let before = -1, size = 0; size !== before && (before < 0 || looksAhead); ) {
      for (const [position, { alias, query, addsColumns }] of ctes.entries()) {
        const relation = this.#relations.renamed(this.query(query, scopeAt(position)), alias.columns);
        relations[position] = addsColumns
          ? { ...relation, isExact: false, rest: this.#relations.everything(relation) }
          : relation;
      }
      [before, size] = [size, relations.reduce((sum, relation) => sum + sizeOf(relation), 0)];
    }
    return scopeAt(ctes.length);
  }

  #select(from: Source[], items: Item[], outer?: Scope): Relation {
    const outputs: ColumnsByName = new Map();
    const scope: Scope = { visible: [], outputs, outer };
    const all = this.#relations.sideBySide(from.map((source) => this.#source(source, scope)));
    const parts = items.map((item) => {
      const part = this.#item(item, all, scope);
      if (!this.#isPostgres && item.kind === "value") addByName(outputs, part.columns[0] as Column);
      return part;
    });
    return this.#relations.sideBySide(parts);
  }

  #item(item: Item, all: Relation, scope: Scope): Relation {
    if (item.kind === "spread") return openRelation({ rest: this.#value(item.value, scope).flow });
    if (item.kind === "value") {
      const column = {
        name: item.name,
        isGuess: item.isGuess ?? !item.name,
        ...this.#value(item.value, scope),
      };
      return { ...emptyRelation(), columns: [column], placed: 1 };
    }
    if (item.qualifier === undefined) return all;
    const [first, ...others] = this.#inView(scope, item.qualifier);
    if (!first) throw new Untraceable();
    return others.length === 0 ? first : this.#unordered([first, ...others]);
  }

  #source(source: Source, scope: Scope): Relation {
    const relation = this.#relations.renamed(this.#relationOf(source, scope), source.alias.columns);
    const name = source.alias.name || (source.kind === "table" ? source.name : "");
    const names = source.kind === "join" ? [name, ...source.otherNames].filter(Boolean) : [name];
    for (const each of names) scope.visible.push({ name: each, relation });
    return relation;
  }

  #relationOf(source: Source, scope: Scope): Relation {
    switch (source.kind) {
      case "table":
        return this.#table(source.name, source.isStored ? undefined : scope);
      case "query":
        return this.query(source.query, source.isLateral ? scope : scope.outer);
      case "function":
        return openRelation({ rest: this.#value(source.value, scope).flow });
      case "join": {
        const sides = source.sources.map((side) => this.#source(side, scope));
        return source.reorders ? this.#unordered(sides) : this.#relations.sideBySide(sides);
      }
    }
  }

  #table(name: string, innermost?: Scope): Relation {
    const candidates: Relation[] = [];
    let isSure = false;
    for (let scope = innermost; scope && !isSure; scope = scope.outer) {
      this.#relations.spend(0);
      const cte = scope.cte?.(name);
      if (cte) candidates.push(cte.relation);
      isSure = cte?.isSure ?? false;
    }
    if (!isSure) candidates.push(openRelation({ tables: [name.toLowerCase()] }));
    return candidates.length > 1 ? this.#unordered(candidates) : (candidates[0] as Relation);
  }

  #unordered(parts: Relation[]): Relation {
    return { ...this.#relations.sideBySide(parts), placed: 0, isExact: false };
  }

  #value({ references, subqueries, keys, isPlain }: Expression, scope: Scope): Value {
    const values = [
      ...references.flatMap((path) => this.#meanings(path, scope)),
      ...subqueries.map((subquery) => {
        const relation = this.query(subquery, scope);
        return relation.isExact && relation.columns.length === 1
          ? this.#relations.at(relation, 0)
          : this.#whole(relation);
      }),
      ...keys.map((key) => ({ flow: flowOf(key), isPlain: false })),
    ];
    const value = this.#relations.either(values);
    return { ...value, isPlain: isPlain && value.isPlain };
  }

  #meanings(path: string[], scope: Scope): Value[] {
    const [name = "", qualifier] = path.toReversed();
    const relations = this.#inView(scope, qualifier);
    // What no table is called is a column with fields, as in `address.street`.
    if (qualifier !== undefined && relations.length === 0)
      return path.filter((part) => part !== "*").flatMap((part) => this.#meanings([part], scope));
    if (name === "*") return relations.map((relation) => this.#whole(relation));

    const rows = qualifier === undefined ? this.#inView(scope, name) : SHOWS_ROW.test(name) ? relations : [];
    return [
      ...relations.map((relation) => this.#relations.named(relation, name)),
      ...rows.map((relation) => this.#whole(relation)),
      ...(qualifier === undefined ? outputsNamed(scope, name.toLowerCase()) : []),
    ];
  }

  #whole(relation: Relation): Value {
    return { flow: this.#relations.everything(relation), isPlain: false };
  }

  /** Those of that name, or all of them. */
  #inView(innermost: Scope, name?: string): Relation[] {
    const found: Relation[] = [];
    for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
      this.#relations.spend(scope.visible.length);
      for (const each of scope.visible)
        if (name === undefined || isSameName(each.name, name)) found.push(each.relation);
    }
    return found;
  }
}

function outputsNamed(scope: Scope | undefined, name: string): Column[] {
  return scope ? [...(scope.outputs?.get(name) ?? []), ...outputsNamed(scope.outer, name)] : [];
}

function sizeOf({ columns, tables, rest }: Relation): number {
  return columns.reduce((sum, { flow }) => sum + 1 + flow.size, 1 + new Set(tables).size + rest.size);
}
