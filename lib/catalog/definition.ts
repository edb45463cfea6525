import type { OfferKind } from "@/lib/connectors/connector";
import { namedQueryLineage } from "@/lib/connectors/sql/named-lineage";
import { GatehouseError } from "@/lib/core/errors";
import type { Lineage } from "@/lib/facts/sql/lineage";
import { parseStored } from "@/lib/json/stored";
import type { JsonObject } from "@/lib/json/value";
import { type DefusedDefinition, defuseDefinition } from "@/lib/masking/planted/definition";
import { compileSchema, declaredKeys, type Validator } from "@/lib/schemas/compile";
import { argumentSchemaOf } from "./argument-schema";
import type { PinnedOffer } from "./pin";

export interface ArgumentRules {
  validate: Validator;
  /** The argument names that the schema itself spells out. */
  declared: Set<string>;
}

/** An accepted definition. Its schema is compiled at the first call, and then serves every snapshot that shares the pin. */
export class PinnedDefinition implements PinnedOffer {
  readonly kind: OfferKind;
  readonly name: string;
  readonly pin: string;
  readonly definition: JsonObject;
  #defused: DefusedDefinition | undefined;
  #lineage: Promise<Lineage | undefined> | undefined;
  #rules: Promise<ArgumentRules> | undefined;

  constructor(row: { kind: OfferKind; name: string; pin: string; definition: string }) {
    this.kind = row.kind;
    this.name = row.name;
    this.pin = row.pin;
    this.definition = parseStored(row.definition);
  }

  /** As agents are listed it, and what was planted in it. */
  get defused(): DefusedDefinition {
    this.#defused ??= defuseDefinition(this.definition);
    return this.#defused;
  }

  /** Where the values of its result come from, if it is a database source's named query. */
  lineage(sourceKind: "postgres" | "mysql"): Promise<Lineage | undefined> {
    this.#lineage ??= namedQueryLineage(sourceKind, this.definition);
    return this.#lineage;
  }

  argumentRules(): Promise<ArgumentRules> {
    this.#rules ??= this.#compile();
    return this.#rules;
  }

  async #compile(): Promise<ArgumentRules> {
    const schema = argumentSchemaOf(this);
    const compiled = await compileSchema(schema, { partial: true });
    if (!compiled.ok) {
      throw new GatehouseError(
        "GATE_UNAVAILABLE",
        "This tool's schema cannot be enforced, so it was not called.",
      );
    }
    return { validate: compiled.validate, declared: declaredKeys(schema) };
  }
}
