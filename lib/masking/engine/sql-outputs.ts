import type { Lineage, SourceColumn } from "@/lib/facts/sql/lineage";
import type { Meaning, Subject } from "../detect/fields";
import { fieldKey, type Profile, strictness } from "../profile";
import type { Claim } from "./field";

/** What the statement says, and what the database said, of where a result's columns come from. */
export interface SqlOrigins {
  lineage?: Lineage;
  origins?: Record<string, { table: string; column: string }>;
}

/** What an output's sources say about it. */
export interface Column {
  keys: string[];
  claim?: Claim;
  subject?: Subject;
  harmless?: Meaning["harmless"];
  /** It is the `name` of a table that says nothing about what it lists. */
  isBareName?: boolean;
  /** It is the name of a thing. */
  isLabel?: boolean;
}

/** An invoice or an order holds an address too, which nothing marks once the row is one text. */
const UNKNOWN_ROW: Claim = { type: "address", basis: "row", why: "is a whole row without its column names" };

/** The planner's statistics quote values from every column of every table. */
const SAMPLED_VALUES = /^(?:most_common_(?:vals|elems)|histogram(?:_bounds)?|stavalues\d)$/i;
const STATISTICS = /(?:^|\.)(?:pg_stat(?:s|istic)\w*|column_stat(?:s|istics))$/i;

const ENVELOPE_KEY =
  /^(?:rows?|data|results?|records|items|values|content|columns|fields|headers?|command|oid|status|success|ok|truncated|notice|message|error|(?:row_?count|affected_?rows|rows_?affected|(?:last_?)?insert_?id|(?:execution_?time|duration|elapsed)(?:_?ms)?))$/i;

/** Carries the sensitivity of a database's columns over to the outputs of one statement. */
export class SqlOutputs {
  readonly #profile: Profile;
  readonly #lineage: Lineage;
  readonly #origins: Map<string, SourceColumn>;
  readonly #outputsByName = new Map<string | undefined, Lineage["outputs"]>();
  readonly #sources: SourceColumn[];
  readonly #tables: string[];
  #leftOver: Column | undefined;

  constructor(profile: Profile, { lineage, origins = {} }: SqlOrigins) {
    this.#profile = profile;
    this.#lineage = lineage ?? { outputs: [], passesThrough: [], unresolved: [] };
    this.#origins = new Map(Object.entries(origins));
    const { outputs, passesThrough, unresolved } = this.#lineage;
    for (const output of outputs) {
      const name = output.name?.toLowerCase();
      const namesakes = this.#outputsByName.get(name) ?? [];
      namesakes.push(output);
      this.#outputsByName.set(name, namesakes);
    }
    this.#sources = [...outputs.flatMap(({ from }) => from), ...unresolved];
    this.#tables = [...new Set([...passesThrough, ...this.#sources.flatMap(({ table }) => table ?? [])])];
  }

  get width(): number {
    return this.#lineage.outputs.length;
  }

  /** The strongest claim on anything that the statement can show. */
  get claim(): Claim | undefined {
    return this.#columnFrom(this.#sources, false).claim;
  }

  isEnvelopeKey(name: string): boolean {
    return ENVELOPE_KEY.test(name);
  }

  /** Undefined if neither the statement nor the database knows an output by this name. */
  named(name: string): Column | undefined {
    const lowerCase = name.toLowerCase();
    const origin = this.#origins.get(name);
    // A second output of the same name comes back with a number added.
    const outputs =
      this.#outputsByName.get(lowerCase) ?? this.#outputsByName.get(lowerCase.replace(/(?:_|:)\d+$/, ""));
    if (!outputs) {
      const column = origin && this.#columnFrom([origin], true);
      return column?.claim || this.#lineage.unresolved.length === 0 ? column : undefined;
    }

    const from = outputs.flatMap((output) => output.from);
    const isPlain = outputs.every((output) => output.plain);
    // A database names the origin of a union's first branch only, so it adds to the lineage and never replaces it.
    const isSame = (source: SourceColumn) => !source.table && source.column === origin?.column.toLowerCase();
    const sources =
      origin && from.length === 1 ? [origin, ...from.filter((source) => !isSame(source))] : from;
    const namesakes = origin
      ? [origin]
      : this.#lineage.passesThrough.map((table) => ({ table, column: name }));
    const column = this.#columnFrom(sources, isPlain);
    if (!column.claim && from.some((source) => this.#isUnknownRow(source)))
      return { ...column, claim: UNKNOWN_ROW };
    const namesake = this.#columnFrom(namesakes, true);
    return !column.claim && namesake.claim && (origin || !column.isLabel) ? namesake : column;
  }

  #isUnknownRow(source: SourceColumn): boolean {
    return source.column === "*" && this.#source(source).subject === undefined;
  }

  /** An output under a name that the statement did not give it. */
  unnamed(name: string): Column {
    const { unresolved, passesThrough } = this.#lineage;
    const column = this.#columnFrom(
      passesThrough.map((table) => ({ table, column: name })),
      true,
    );
    // The names that databases make up are no plain identifiers.
    if (passesThrough.length > 0 && unresolved.length === 0 && /^[\p{L}\d_]+$/u.test(name)) return column;
    const unnamed = this.#outputsByName.get(undefined) ?? [];
    this.#leftOver ??= this.#columnFrom([...unresolved, ...unnamed.flatMap(({ from }) => from)], false);
    if (this.#leftOver.claim?.basis === "row" && column.claim) return column;
    return this.#leftOver.claim ? this.#leftOver : column;
  }

  isUnnamedAt(position: number, count: number): boolean {
    const { outputs, passesThrough, unresolved } = this.#lineage;
    const isComplete = passesThrough.length === 0 && unresolved.length === 0;
    return isComplete && count === outputs.length && outputs[position]?.name === undefined;
  }

  at(position: number): Column {
    const { outputs, passesThrough, unresolved } = this.#lineage;
    const output = passesThrough.length === 0 && !this.#lineage.isUnordered ? outputs[position] : undefined;
    if (output && unresolved.length === 0) return this.#columnFrom(output.from, output.plain);
    // A star shifts the outputs after it by an unknown number of places.
    const anything = this.#columnFrom(this.#sources, false);
    if (anything.claim?.basis === "derived") return anything;
    return this.#columnFrom(
      [...this.#sources, ...passesThrough.map((table) => ({ table, column: "*" }))],
      false,
    );
  }

  #columnFrom(sources: SourceColumn[], isPlain: boolean): Column {
    const columns = sources.map((source) => this.#source(source));
    const claimed = columns.filter(({ claim }) => claim);
    const [strongest] = claimed.sort((a, b) => this.#weight(b) - this.#weight(a));
    if (!strongest?.claim) {
      const isLabel = columns.length > 0 && columns.every((column) => column.isLabel);
      return { ...(columns.find(({ isBareName }) => isBareName) ?? columns[0] ?? { keys: [] }), isLabel };
    }
    const { claim } = strongest;
    const isOneType = claimed.every((column) => column.claim?.type === claim.type);
    if (claim.basis === "row" || claim.basis === "possible" || (isPlain && isOneType)) return strongest;
    return {
      ...strongest,
      claim: { type: claim.type, basis: "derived", why: "is computed from a sensitive column" },
    };
  }

  #weight({ claim, keys }: Column): number {
    if (!claim) return 0;
    const action = strictness(this.#profile.actionFor(claim.type, keys));
    const certainty = claim.basis === "possible" ? 0 : claim.basis === "row" ? 1 : 2;
    return (action > 0 ? 100 : 0) + certainty * 10 + action + (claim.type === "secret" ? 0.5 : 0);
  }

  #source({ table, column }: SourceColumn): Column {
    const tables = table ? [table] : this.#tables;
    const keys = [fieldKey(column), ...tables.map((name) => fieldKey(`${name}.${column}`))];
    const subjects = tables.map((name) => this.#profile.meaningOf(name).subject);
    const subject = subjects.includes("person")
      ? "person"
      : subjects.includes(undefined)
        ? undefined
        : subjects[0];
    const claiming = (type: Claim["type"], basis: Claim["basis"]): Column => ({
      keys,
      subject,
      claim: { type, basis, why: "comes from a sensitive column" },
    });

    const declared = this.#profile.declaredType(keys);
    if (declared) return claiming(declared, "declared");
    if ((column === "*" || SAMPLED_VALUES.test(column)) && tables.some((name) => STATISTICS.test(name)))
      return claiming("name", "derived");
    if (column === "*") return subject === "person" ? claiming("name", "row") : { keys, subject };
    const { type, isWeak, isBareName, harmless } = this.#profile.meaningOf(column);
    if (type) return claiming(type, isWeak ? "possible" : "likely");

    const isOfThing = subject === "thing" || subject === "organisation";
    if (!isBareName) return { keys, harmless, isLabel: isOfThing && /^title$/i.test(column) };
    if (subject === "person") return claiming("name", "likely");
    if (isOfThing) return { keys, isLabel: true };
    return { ...(isWeak || !table ? claiming("name", "possible") : { keys }), isBareName: true };
  }
}
