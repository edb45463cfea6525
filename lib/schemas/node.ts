import type { Json } from "@/lib/json/value";
import type { Evaluation, Place } from "./evaluation";
import type { Pattern } from "./pattern";
import type { Step } from "./pointer";
import type { JsonType } from "./rules/values";

/** Checks one aspect of a value. Given a place, a rule that fails also reports why. */
export type Rule = (value: Json, evaluation: Evaluation, place?: Place) => boolean;

/** A compiled schema. References are resolved to other nodes, so a recursive schema is a cyclic graph. */
export class SchemaNode {
  readonly id: number;
  readonly pointer: string;
  rules: Rule[] = [];
  /** More than one path leads here, so the same value could be checked again and again. */
  isShared = false;
  /** The schema `false`. */
  forbidsAll = false;
  /** The types that `type` allows, where it is given. */
  types?: JsonType[];
  /** The rule of `const` or `enum`, where one is given. */
  isListed?: Rule;

  /** The branches of `allOf` and the targets of references. */
  allOf: SchemaNode[] = [];
  unions: { keyword: "anyOf" | "oneOf"; branches: SchemaNode[] }[] = [];
  not?: SchemaNode;
  condition?: { test: SchemaNode; met?: SchemaNode; unmet?: SchemaNode };
  dependentSchemas: { key: string; node: SchemaNode }[] = [];

  properties = new Map<string, SchemaNode>();
  patternProperties: { pattern: Pattern; node: SchemaNode }[] = [];
  additionalProperties?: SchemaNode;
  unevaluatedProperties?: SchemaNode;
  propertyNames?: SchemaNode;
  required: string[] = [];
  dependentRequired: { key: string; names: string[] }[] = [];

  prefixItems: SchemaNode[] = [];
  items?: SchemaNode;
  unevaluatedItems?: SchemaNode;
  contains?: SchemaNode;

  constructor(id: number, pointer: string) {
    this.id = id;
    this.pointer = pointer;
  }

  /** Every node that may describe the same value as this one. `not` describes what the value is not. */
  parts(): SchemaNode[] {
    return [
      ...this.allOf,
      ...this.unions.flatMap(({ branches }) => branches),
      ...Object.values(this.condition ?? {}),
      ...this.dependentSchemas.map(({ node }) => node),
    ].filter((part) => part !== undefined);
  }

  /** The nodes that this one, leaving its parts aside, has for a member or an item. */
  nodesFor(step: Step, evaluation: Evaluation): SchemaNode[] {
    const own = typeof step === "number" ? this.prefixItems[step] : this.properties.get(step);
    const nodes = own ? [own] : [];
    if (typeof step === "string") {
      for (const { pattern, node } of this.patternProperties) if (pattern(step, evaluation)) nodes.push(node);
    }
    const fallback = typeof step === "number" ? this.items : this.additionalProperties;
    return nodes.length === 0 && fallback ? [fallback] : nodes;
  }

  /** The node for a member or an item that nothing else covers. */
  unevaluatedFor(step: Step): SchemaNode | undefined {
    return typeof step === "number" ? this.unevaluatedItems : this.unevaluatedProperties;
  }
}

/** The given nodes and all that `next` leads to from them, each once. */
export function reachable(nodes: SchemaNode[], next: (node: SchemaNode) => SchemaNode[]): SchemaNode[] {
  const found = new Set(nodes);
  for (const node of found) for (const other of next(node)) found.add(other);
  return [...found];
}
