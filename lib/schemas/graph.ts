import { isJsonObject, type Json } from "@/lib/json/value";
import { SchemaError } from "./error";
import type { Gaps } from "./gaps";
import { Keywords } from "./keywords";
import { isBareReference, type Location, Locations, RECURSIVE_ANCHOR, splitReference } from "./locations";
import { SchemaNode } from "./node";
import type { Step } from "./pointer";
import { arrayRules } from "./rules/arrays";
import { compositionRules } from "./rules/composition";
import { numberRules } from "./rules/numbers";
import { objectRules } from "./rules/objects";
import { stringRules } from "./rules/strings";
import { unevaluatedRules } from "./rules/unevaluated";
import { refuseAll, valueRules } from "./rules/values";
import { readStructure } from "./structure";

/** The outermost dynamic anchor of each name on the way to a schema. */
type Scope = ReadonlyMap<string, Location>;

const MAX_NODES = 50_000;
const MAX_COMPOSITION_DEPTH = 100;

/**
 * Compiles the parts of a schema that its root can reach, so a fault in an unused definition does no harm.
 * A schema gets one node for each dynamic scope, which settles `$dynamicRef` here and not on each call.
 * A faulty subschema goes to `gaps`, if that is given, and otherwise fails the whole.
 */
export function buildGraph(schema: Json, { formats, gaps }: { formats: boolean; gaps?: Gaps }): SchemaNode {
  const locations = new Locations(schema);
  const entries = new Map<string, { node: SchemaNode; location: Location; scope: Scope }>();

  function nodeAt(location: Location, outer: Scope): SchemaNode {
    const { dynamicAnchors } = location.resource;
    const scope = dynamicAnchors.size === 0 ? outer : new Map([...dynamicAnchors, ...outer]);
    const key = JSON.stringify([location, ...scope.values()].map(({ pointer }) => pointer));
    const known = entries.get(key)?.node;
    if (known) {
      known.isShared = true;
      return known;
    }
    if (entries.size === MAX_NODES) throw new SchemaError("#", `has more than ${MAX_NODES} subschemas`);
    const node = new SchemaNode(entries.size, location.pointer);
    entries.set(key, { node, location, scope });
    return node;
  }

  function fill(node: SchemaNode, location: Location, scope: Scope): void {
    const { schema, pointer, draft } = location;
    if (typeof schema === "boolean") {
      node.forbidsAll = !schema;
      node.rules = schema ? [] : [refuseAll];
      return;
    }
    if (!isJsonObject(schema)) throw new SchemaError(pointer, "a schema must be an object, true or false");

    const keywords = new Keywords(
      isBareReference(location) ? { $ref: schema.$ref ?? null } : schema,
      pointer,
      draft,
    );
    const below = (...steps: Step[]) => nodeAt(locations.below(location, steps) as Location, scope);
    readStructure(node, keywords, below);
    for (const keyword of ["$ref", "$dynamicRef", "$recursiveRef"]) {
      const reference = keywords.string(keyword);
      if (reference === undefined) continue;
      const target = locations.resolve(location, keyword, reference);
      node.allOf.push(nodeAt(keyword === "$ref" ? target : redirect(target, reference, scope), scope));
    }
    node.rules = [
      ...valueRules(node, keywords),
      ...numberRules(keywords, formats),
      ...stringRules(keywords, formats),
      ...objectRules(node, keywords),
      ...arrayRules(node, keywords),
      ...compositionRules(node),
      ...unevaluatedRules(node),
    ];
  }

  const root = nodeAt(locations.root, new Map());
  // Filling a node adds entries, which this loop then reaches.
  for (const { node, location, scope } of entries.values()) {
    try {
      fill(node, location, scope);
    } catch (error) {
      if (!gaps || !(error instanceof SchemaError) || entries.size === MAX_NODES) throw error;
      gaps.add(node, error);
    }
  }
  gaps?.refuseIfUnusable(root);

  const heights = new Map<SchemaNode, number>();
  for (const { node } of entries.values()) compositionHeight(node, heights, 0);
  return root;
}

/** A dynamic reference that lands on a dynamic anchor goes on to the outermost anchor of that name. */
function redirect(target: Location, reference: string, scope: Scope): Location {
  const name = splitReference(reference)[1] || RECURSIVE_ANCHOR;
  return target.resource.dynamicAnchors.get(name) === target ? (scope.get(name) ?? target) : target;
}

/** Throws for a schema that would go on applying schemas to one value without ever stepping into it. */
function compositionHeight(node: SchemaNode, heights: Map<SchemaNode, number>, depth: number): number {
  let height = heights.get(node);
  if (height === Infinity) throw new SchemaError(node.pointer, "refers to itself in an endless loop");
  if (depth + (height ?? 0) > MAX_COMPOSITION_DEPTH) {
    throw new SchemaError(node.pointer, `lies in a chain of more than ${MAX_COMPOSITION_DEPTH} references`);
  }
  if (height !== undefined) return height;

  heights.set(node, Infinity);
  height = 0;
  for (const part of node.parts().concat(node.not ?? [])) {
    height = Math.max(height, compositionHeight(part, heights, depth + 1) + 1);
  }
  heights.set(node, height);
  return height;
}
