import { sqlFacts } from "@/lib/facts/sql/read";
import { spellingOf, tokensOf } from "@/lib/facts/sql/tokens";
import type { JsonObject } from "@/lib/json/value";
import type { TableName } from "../../preview";
import { listed } from "../../wording";
import { objectsOf } from "../answer";
import type { Lookup, Reader, Statement } from "../dialect";

import { isSqlRefusal } from "../refusal";
import type { Change } from "./change";
import type { PreviewDialect, Reference, Table } from "./dialect";
import { Template } from "./parameters";
import { cutAt, piecesOf, splitAt, textOf } from "./pieces";
import { type OtherStatement, readStatement } from "./read-statement";
import { isUnpinned, Unpinned, unknownForm } from "./unpinned";
import { type Variation, variationOf } from "./variation";

/** The first only steps a sequence, and the second is how MySQL names a new row's value. */
const CHANGES_NO_ROW = ["nextval", "values", "value"];

/** Asks the database about one statement, within one transaction. */
export class Inspector {
  readonly dialect: PreviewDialect;
  readonly template: Template;
  readonly statement: Change | OtherStatement;
  readonly #reader: Reader;
  readonly #tables = new Map<string, Promise<Table | undefined>>();
  readonly #references = new Map<Table, Promise<Reference[]>>();

  constructor(reader: Reader, dialect: PreviewDialect, statement: Statement) {
    this.#reader = reader;
    this.dialect = dialect;
    this.template = new Template(
      statement,
      reader.syntax,
      dialect.name === "postgres" ? "numbered" : "in order",
    );
    this.statement = readStatement(this.template.text, reader.syntax, dialect);
  }

  /** Runs SQL made from the statement's parts, which must have passed `requireHarmless`. */
  async rows(sql: string, timeoutMs?: number): Promise<JsonObject[]> {
    return [...objectsOf(await this.#reader.select(this.template.bind(sql), timeoutMs))];
  }

  async table(path: string[]): Promise<Table> {
    const id = JSON.stringify(path);
    const found = this.#tables.get(id) ?? this.dialect.table(this.#lookup, path);
    this.#tables.set(id, found);
    const table = await found;
    if (!table)
      throw new Unpinned(`The table ${path.join(".")} does not exist, or the source may not see it.`);
    return table;
  }

  references(table: Table): Promise<Reference[]> {
    const found = this.#references.get(table) ?? this.dialect.references(this.#lookup, table);
    this.#references.set(table, found);
    return found;
  }

  variationOf(sql: string): Variation {
    return variationOf(sql, this.#reader.syntax);
  }

  /** In lower case, with keywords among them. */
  namesIn(sql: string): string[] {
    const names = [...tokensOf(sql, this.#reader.syntax)].filter(
      ({ kind }) => kind === "word" || kind === "name",
    );
    return names.map((token) => spellingOf(sql, token));
  }

  /** The expressions in the list of a query's first SELECT. */
  selectedIn(query: string): string[] {
    const [, afterSelect = []] = cutAt(piecesOf(query, this.#reader.syntax), "select");
    return splitAt(cutAt(afterSelect, "from")[0]).map(textOf);
  }

  nameInSql({ schema, table }: TableName): string {
    return `${this.dialect.quote(schema)}.${this.dialect.quote(table)}`;
  }

  /** Throws unless the real parser finds that the query only reads ordinary tables, with built-in functions. */
  async requireHarmless(query: string): Promise<void> {
    const { facts, effect } = await this.#read(query);
    const calls = [...facts.sideEffectFunctions, ...facts.unknownFunctions];
    if (calls.length > 0) throw callsFunctions(calls);
    if (facts.writesInCte) throw new Unpinned("Its WITH clause writes too.");
    if (facts.locksRows)
      throw new Unpinned("It chooses its rows by locking them, which a preview may not do.");
    if (effect !== "read") throw unknownForm();
    if (facts.tables.length === 0) return;

    const [unusual] = await this.dialect.unusualAmong(this.#lookup, facts.tables, facts.schemas);
    if (unusual) throw unusualTable(unusual.name, unusual.kind);
  }

  /** Why these expressions, which are never run here, might change rows of their own. */
  async doubtAbout(expressions: string[]): Promise<string | undefined> {
    if (expressions.length === 0) return undefined;
    const { facts } = await this.#read(`SELECT ${[...new Set(expressions)].join(", ")}`);
    const calls = [...facts.sideEffectFunctions, ...facts.unknownFunctions].filter(
      (name) => !CHANGES_NO_ROW.includes(name),
    );
    if (calls.length > 0) return callsFunctions(calls).message;
    return facts.opaque ? "Its expressions are too long or unusual to be checked." : undefined;
  }

  #read(query: string) {
    return sqlFacts([{ dialect: this.dialect.name, value: this.template.bind(query).sql }]);
  }

  readonly #lookup: Lookup = async (sql, params = []) => [
    ...objectsOf(await this.#reader.select({ sql, params })),
  ];
}

const callsFunctions = (names: string[]) =>
  new Unpinned(`It calls ${listed(names)}, which may have side effects that cannot be previewed.`);

export function unusualTable(name: string, kind: Table["kind"]): Unpinned {
  return new Unpinned(
    kind === "view"
      ? `It uses ${name}, a view or foreign table whose workings cannot be checked.`
      : `The table ${name} has no transactions.`,
  );
}

/** For a part that a preview can do without. A broken connection still ends it. */
export function orNothing<Result>(part: Promise<Result>): Promise<Result | undefined> {
  return part.catch((error) => {
    if (isSqlRefusal(error) || isUnpinned(error)) return undefined;
    throw error;
  });
}
