import { hash } from "node:crypto";
import { stringifyJson } from "@/lib/json/stringify";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { asList, asObject, asText, mapSubschemas } from "../http/subschemas";
import { isNullable, orNull, standardKeywords } from "./dialect";
import type { ApiDocument } from "./document";
import { OperationError } from "./faults";
import { lastStepOf, referenceIn, Variants } from "./variants";

/** A schema this short, which refers to no other, is easier to read in place. */
const MAX_INLINE_LENGTH = 600;
/** Leaves room for what surrounds a schema in a list of tools, whose depth is limited too. */
const MAX_SCHEMA_DEPTH = 24;

/** A named schema. A `base` is one with a discriminator as its heirs extend it: without the choice between them. */
export interface Target {
  reference: string;
  base: boolean;
}

/** The entries that a schema needs under `$defs`. */
export type Needs = Map<string, Target>;

interface Definition {
  schema: Json;
  needs: Needs;
  length: number;
}

interface Scope {
  needs: Needs;
  depth: number;
  /** The named schema that this one is, or is an `allOf` part of. */
  owner?: Target;
  readOnly?: Set<string>;
}

/** Turns a document's schemas into JSON Schema for requests. Each named one is converted once, and shared. */
export class SchemaConverter {
  readonly variants: Variants;
  readonly #document: ApiDocument;
  readonly #definitions = new Map<string, Definition>();
  readonly #keys = new Map<string, string>();
  readonly #inlinable = new Map<string, boolean>();

  constructor(document: ApiDocument) {
    this.#document = document;
    this.variants = new Variants(document);
  }

  convert(schema: Json, needs: Needs): Json {
    return this.#convert(schema, { needs, depth: 0 });
  }

  /** All that `needs` leads to, and the length of its text. */
  definitions(needs: Needs): { $defs: JsonObject; length: number } {
    const entries: [string, Json][] = [];
    let length = 0;
    for (const [key, target] of needs) {
      const definition = this.#define(key, target);
      entries.push([key, definition.schema]);
      length += definition.length;
      for (const [next, nextTarget] of definition.needs) needs.set(next, nextTarget);
    }
    return { $defs: Object.fromEntries(entries), length };
  }

  /** The schema and, at any depth, the parts of its `allOf`, with references followed. */
  partsOf(schema: Json | undefined): JsonObject[] {
    const pending = new Set([
      referenceIn(schema) && Object.keys(asObject(schema)).length === 1 ? referenceIn(schema) : schema,
    ]);
    const parts: JsonObject[] = [];
    for (const next of pending) {
      const { $ref, ...part } = asObject(typeof next === "string" ? this.#document.target(next) : next);
      parts.push(part);
      for (const member of [$ref, ...asList(part.allOf)]) if (member) pending.add(member);
    }
    return parts;
  }

  /** Properties that only answers have. */
  readOnlyIn(parts: JsonObject[]): string[] {
    const isReadOnly = (property: Json) =>
      [property, ...asList(asObject(property).allOf)].some(
        (part) => asObject(part).readOnly === true || this.#document.followIfLocal(part).readOnly === true,
      );
    return parts.flatMap(({ properties }) =>
      Object.entries(asObject(properties)).flatMap(([name, property]) => (isReadOnly(property) ? name : [])),
    );
  }

  #convert(written: Json, scope: Scope): Json {
    if (!isJsonObject(written)) return written;
    if (scope.depth > MAX_SCHEMA_DEPTH)
      throw new OperationError(`Its schema is nested deeper than ${MAX_SCHEMA_DEPTH} levels.`);
    const schema = referenceIn(written)
      ? this.#convertReference(written, scope)
      : this.#convertOwn(written, scope);
    return isNullable(written) ? orNull(schema) : schema;
  }

  #convertOwn(written: JsonObject, scope: Scope): JsonObject {
    const { needs, depth, owner } = scope;
    const schema = standardKeywords(written);
    const isOwner = owner !== undefined && depth === 0;
    const branches = this.variants.of(written, isOwner ? owner.reference : undefined);
    if (branches) {
      delete schema.oneOf;
      delete schema.anyOf;
      if (!(isOwner && owner.base)) schema.anyOf = branches;
    }

    if (schema.oneOf && !schema.anyOf && this.#overlap(asList(schema.oneOf))) {
      schema.anyOf = schema.oneOf;
      delete schema.oneOf;
    }

    const readOnly =
      scope.readOnly ?? new Set(this.readOnlyIn(written.allOf ? this.partsOf(written) : [written]));
    if (isJsonObject(schema.properties)) {
      schema.properties = Object.fromEntries(
        Object.entries(schema.properties).filter(([name]) => !readOnly.has(name)),
      );
    }
    if (schema.required)
      schema.required = asList(schema.required).filter((name) => !readOnly.has(asText(name)));

    return mapSubschemas(schema, (subschema, keyword) =>
      this.#convert(subschema, { needs, depth: depth + 1, ...(keyword === "allOf" && { owner, readOnly }) }),
    );
  }

  /** An open object that requires nothing also fits its neighbours' values, so "exactly one" would refuse them. */
  #overlap(branches: Json[]): boolean {
    return branches.some((branch) => {
      const parts = this.partsOf(branch);
      return (
        parts.some(({ properties }) => properties) &&
        parts.every((part) => asList(part.required).length === 0 && part.additionalProperties !== false)
      );
    });
  }

  #convertReference(written: JsonObject, scope: Scope): JsonObject {
    const reference = referenceIn(written);
    const { owner } = scope;
    const choices = owner && this.variants.of(asObject(this.#document.target(reference)), reference);
    const base = choices?.some(({ allOf }) => referenceIn(asList(allOf)[0]) === owner?.reference) ?? false;
    const target = { reference, base };
    const key = this.#keyOf(target);

    // Before 3.1, only a description means anything beside a reference.
    const { description } = written;
    const beside =
      this.#document.version === "3.1"
        ? this.#convertOwn(written, scope)
        : { ...(description && { description }) };
    if (Object.keys(beside).every((keyword) => keyword === "description") && this.#isInlinable(reference)) {
      return { ...asObject(this.#define(key, target).schema), ...beside };
    }
    scope.needs.set(key, target);
    return { $ref: `#/$defs/${key}`, ...beside };
  }

  #isInlinable(reference: string): boolean {
    let answer = this.#inlinable.get(reference);
    if (answer === undefined) {
      const text = stringifyJson(this.#document.target(reference));
      answer =
        text.startsWith("{") && text.length <= MAX_INLINE_LENGTH && !/"(\$ref|discriminator)"/.test(text);
      this.#inlinable.set(reference, answer);
    }
    return answer;
  }

  #define(key: string, owner: Target): Definition {
    let definition = this.#definitions.get(key);
    if (!definition) {
      const needs: Needs = new Map();
      const schema = this.#convert(this.#document.target(owner.reference), { needs, depth: 0, owner });
      definition = { schema, needs, length: stringifyJson(schema).length };
      this.#definitions.set(key, definition);
    }
    return definition;
  }

  /** A schema's own name where that is plain, and otherwise with a digest of its place. */
  #keyOf({ reference, base }: Target): string {
    let key = this.#keys.get(reference);
    if (!key) {
      const name = lastStepOf(reference).replace(/[^\w.-]/g, "_");
      const home = this.#document.version === "2.0" ? "#/definitions/" : "#/components/schemas/";
      key = reference === home + name ? name : `${name}_${hash("sha256", reference, "hex").slice(0, 8)}`;
      this.#keys.set(reference, key);
    }
    return base ? `${key}@base` : key;
  }
}
