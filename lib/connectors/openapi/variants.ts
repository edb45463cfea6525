import type { Json, JsonObject } from "@/lib/json/value";
import { appendStep } from "@/lib/schemas/pointer";
import { asList, asObject, asText } from "../http/subschemas";
import type { ApiDocument } from "./document";

export const referenceIn = (schema: Json | undefined) => asText(asObject(schema).$ref);
export const lastStepOf = (reference: string) => reference.slice(reference.lastIndexOf("/") + 1);

/** What `discriminator` means, in plain JSON Schema: a union whose branches each demand their own tag. */
export class Variants {
  readonly #document: ApiDocument;
  readonly #home: string;
  /** For each named schema, those that extend it through `allOf`. */
  readonly #heirs = new Map<string, string[]>();

  constructor(document: ApiDocument) {
    const { root, version } = document;
    this.#document = document;
    this.#home = version === "2.0" ? "#/definitions" : "#/components/schemas";
    const named = version === "2.0" ? root.definitions : asObject(root.components).schemas;
    for (const [name, schema] of Object.entries(asObject(named))) {
      const { allOf, properties } = asObject(schema);
      // A lone `allOf` only gives its target another name.
      if (asList(allOf).length < 2 && !properties) continue;
      for (const parent of asList(allOf).map(referenceIn).filter(Boolean)) {
        const heirs = this.#heirs.get(parent) ?? [];
        heirs.push(appendStep(this.#home, name));
        this.#heirs.set(parent, heirs);
      }
    }
  }

  /** The branches of a schema that has a discriminator. `reference` is its own, if it has one. */
  of(schema: JsonObject, reference = ""): JsonObject[] | undefined {
    const { discriminator } = schema;
    const tag = asText(discriminator) || asText(asObject(discriminator).propertyName);
    if (!tag) return undefined;

    const mapping = Object.entries(asObject(asObject(discriminator).mapping)).map(([value, target]) => ({
      value,
      target: /[/#]/.test(asText(target)) ? asText(target) : appendStep(this.#home, asText(target)),
    }));
    const listed = asList(schema.oneOf ?? schema.anyOf);
    const implied = new Set([...mapping.map(({ target }) => target), ...this.#descendants(reference)]);
    implied.delete(reference);
    const branches = listed.length > 0 ? listed : [...implied].map(($ref) => ({ $ref }));
    if (branches.length === 0) return undefined;

    const tagged = branches.map((branch): JsonObject => {
      const target = referenceIn(branch);
      const values = mapping.filter((entry) => entry.target === target).map(({ value }) => value);
      if (values.length === 0 && target && !this.#fixes(branch, tag)) values.push(lastStepOf(target));
      return {
        allOf: [branch],
        required: [tag],
        ...(values.length > 0 && { properties: { [tag]: { enum: values } } }),
      };
    });
    if (listed.length > 0) return tagged;
    // The parent is a choice too, under its own name.
    const own = mapping.filter(({ target }) => target === reference).map(({ value }) => value);
    return [
      ...tagged,
      { required: [tag], properties: { [tag]: { enum: own.length > 0 ? own : [lastStepOf(reference)] } } },
    ];
  }

  #descendants(reference: string): Set<string> {
    const found = new Set(this.#heirs.get(reference));
    for (const heir of found) for (const next of this.#heirs.get(heir) ?? []) found.add(next);
    return found;
  }

  /** Whether the branch, or what it inherits, lists the tag's values itself. */
  #fixes(branch: Json, tag: string): boolean {
    const schema = this.#document.follow(branch);
    return [schema, ...asList(schema.allOf)].some((part) => {
      const property = this.#document.follow(asObject(this.#document.follow(part).properties)[tag]);
      return "const" in property || "enum" in property;
    });
  }
}
