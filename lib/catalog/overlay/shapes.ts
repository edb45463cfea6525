import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { stepsOf } from "@/lib/schemas/pointer";
import { intersect } from "./intersect";
import {
  ANNOTATIONS,
  anyOf,
  entriesAt,
  listAt,
  omit,
  pick,
  propertyOf,
  schemasIn,
  takes,
  typesOf,
} from "./keywords";
import { normalize } from "./normalize";

/** References can multiply a small schema without end, so reading one may take only so many steps. */
const MAX_STEPS = 50_000;

/** One form that a value may take: a schema with its `$ref` and `allOf` worked in, and its properties in one list. */
export interface Shape {
  schema: JsonObject;
  /** The recursive definitions that were entered on the way here. */
  trail: string[];
}

export class TooComplexError extends Error {}

/** Reads a tool's schema as the shapes that each argument may take. */
export class Shapes {
  readonly root: Shape;
  readonly #definitions: Map<string, Json>;
  readonly #recursive = new Map<string, boolean>();
  #steps = 0;

  constructor(schema: Json, definitions?: Map<string, Json>) {
    const normalized = definitions ? { root: schema, definitions } : normalize(schema);
    this.#definitions = normalized.definitions;
    const flat = this.#flatten(normalized.root, []) ?? { schema: { not: {} }, trail: [] };
    this.root = this.#withAllProperties(flat);
  }

  /** The same definitions under another root. */
  rootedAt(root: JsonObject): Shapes {
    return new Shapes(root, this.#definitions);
  }

  /** A union gives one for each branch. A recursive definition that is already on the trail gives none. */
  of(schema: Json, trail: string[] = []): Shape[] {
    const flat = this.#flatten(schema, trail);
    if (!flat) return [];
    const union = flat.schema.anyOf ? "anyOf" : "oneOf";
    if (!flat.schema[union] || flat.schema.properties) return [this.#withAllProperties(flat)];

    const shared = omit(flat.schema, [union, ...ANNOTATIONS]);
    return listAt(flat.schema, union).flatMap((branch) => this.of({ allOf: [branch, shared] }, flat.trail));
  }

  /** What a schema says about itself, apart from what its branches say. */
  annotationsOf(schema: Json): JsonObject {
    return pick(this.#flatten(schema, [])?.schema ?? {}, ANNOTATIONS);
  }

  /** The schema with the definitions that it needs, and no others. */
  standalone(schema: JsonObject): JsonObject {
    const used = [...this.#reachedFrom(schema)].map((reference) => [
      stepsOf(reference).at(-1),
      this.#definitions.get(reference),
    ]);
    return used.length > 0 ? { ...schema, $defs: Object.fromEntries(used) } : schema;
  }

  isRecursive(schema: JsonObject): boolean {
    return [...this.#reachedFrom(schema)].some((reference) => this.#refersToItself(reference));
  }

  #flatten(schema: Json, trail: string[]): Shape | undefined {
    if (++this.#steps > MAX_STEPS) throw new TooComplexError();
    if (!isJsonObject(schema)) return schema === true ? { schema: {}, trail } : undefined;

    let flat: Shape = { schema: omit(schema, ["$ref", "allOf"]), trail };
    const parts: [Json, string[]][] = listAt(schema, "allOf").map((part) => [part, trail]);
    if (typeof schema.$ref === "string") {
      if (trail.includes(schema.$ref)) return undefined;
      const entered = this.#refersToItself(schema.$ref) ? [...trail, schema.$ref] : trail;
      parts.unshift([this.#definitions.get(schema.$ref) ?? false, entered]);
    }
    for (const [part, entered] of parts) {
      const other = this.#flatten(part, entered);
      if (!other) return undefined;
      flat = {
        schema: intersect(flat.schema, other.schema),
        trail: [...new Set([...flat.trail, ...other.trail])],
      };
    }
    return typesOf(flat.schema)?.length === 0 ? undefined : flat;
  }

  /** Adds the properties that only a branch, a condition or `required` names. */
  #withAllProperties({ schema, trail }: Shape): Shape {
    const branches = [
      ...["anyOf", "oneOf", "allOf"].flatMap((keyword) => listAt(schema, keyword)),
      ...[schema.then, schema.else].filter(isJsonObject),
      ...entriesAt(schema, "dependentSchemas").map(([, dependent]) => dependent),
    ].flatMap((branch) => this.of(branch, trail));

    const variants = new Map<string, Map<string, Json>>();
    for (const [name, property] of branches.flatMap((branch) => entriesAt(branch.schema, "properties"))) {
      variants.set(name, (variants.get(name) ?? new Map()).set(canonicalJson(property), property));
    }
    const properties = new Map(entriesAt(schema, "properties"));
    for (const [name, found] of variants)
      if (!properties.has(name)) properties.set(name, anyOf([...found.values()]));
    for (const name of listAt(schema, "required").map(String))
      if (!properties.has(name)) properties.set(name, {});

    return {
      schema: properties.size > 0 ? { ...schema, properties: Object.fromEntries(properties) } : schema,
      trail: [...new Set([...trail, ...branches.flatMap((branch) => branch.trail)])],
    };
  }

  #refersToItself(reference: string): boolean {
    const known =
      this.#recursive.get(reference) ?? this.#reachedFrom(this.#definitions.get(reference)).has(reference);
    this.#recursive.set(reference, known);
    return known;
  }

  #reachedFrom(start: Json | undefined): Set<string> {
    const reached = new Set<string>();
    const addFrom = (schema: Json | undefined) => {
      for (const { $ref } of schemasIn(schema)) if (typeof $ref === "string") reached.add($ref);
    };
    addFrom(start);
    for (const reference of reached) addFrom(this.#definitions.get(reference));
    return reached;
  }
}

/** The schema of a list's items, at any position. */
export function itemsOf(schema: JsonObject): Json {
  const listed = listAt(schema, "prefixItems");
  return anyOf([
    ...listed,
    ...(schema.items === undefined ? (listed.length > 0 ? [] : [{}]) : [schema.items]),
  ]);
}

/** The schema of a property, in whichever of the shapes has it. */
export function propertyAmong(shapes: Shape[], name: string): Json | undefined {
  const found = shapes
    .map(({ schema }) => propertyOf(schema, name))
    .filter((property) => property !== undefined);
  return found.length > 0 ? anyOf(found) : undefined;
}

export function itemsAmong(shapes: Shape[]): Json | undefined {
  const lists = shapesTaking(shapes, "array");
  return lists.length > 0 ? anyOf(lists.map(({ schema }) => itemsOf(schema))) : undefined;
}

export function shapesTaking(shapes: Shape[], type: string): Shape[] {
  return shapes.filter(({ schema }) => takes(schema, type));
}

/** Whether no object can do without the property. */
export function isRequiredAmong(shapes: Shape[], name: string): boolean {
  return shapesTaking(shapes, "object").every(({ schema }) => listAt(schema, "required").includes(name));
}
