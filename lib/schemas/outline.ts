import type { Evaluation } from "./evaluation";
import { reachable, type SchemaNode } from "./node";
import type { Pattern } from "./pattern";
import type { Step } from "./pointer";

/** A recursive schema can combine its nodes in very many ways, so only so many outlines are kept. */
const MAX_KEPT_OUTLINES = 5000;

const ANY_OTHER_KEY = Symbol("any other key");

/** All that a schema declares about one position in the arguments, in any of its branches. */
export class Outline {
  readonly nodes: SchemaNode[];
  readonly names: Set<string>;
  readonly listsProperties: boolean;
  private readonly patterns: Pattern[];
  private readonly tupleLength: number;
  private readonly children = new Map<Step | symbol, Outline>();
  private readonly kept: Map<string, Outline>;

  constructor(nodes: SchemaNode[], kept = new Map<string, Outline>()) {
    this.nodes = reachable(nodes, (node) => node.parts());
    this.names = new Set(this.nodes.flatMap(namesIn));
    this.listsProperties = this.nodes.some(({ properties }) => properties.size > 0);
    this.patterns = this.nodes.flatMap((node) => node.patternProperties.map(({ pattern }) => pattern));
    this.tupleLength = this.nodes.reduce((longest, node) => Math.max(longest, node.prefixItems.length), 0);
    this.kept = kept;
  }

  declares(key: string, evaluation: Evaluation): boolean {
    return this.names.has(key) || this.patterns.some((pattern) => pattern(key, evaluation));
  }

  /** The outline of a member or an item. */
  child(step: Step, evaluation: Evaluation): Outline {
    const slot = this.slotOf(step);
    if (slot === undefined) return this.findChild(step, evaluation);
    let child = this.children.get(slot);
    if (!child) {
      child = this.findChild(step, evaluation);
      this.children.set(slot, child);
    }
    return child;
  }

  /** Steps that share a slot share an outline. The schema bounds the slots, whatever keys an agent sends. */
  private slotOf(step: Step): Step | symbol | undefined {
    if (typeof step === "number") return Math.min(step, this.tupleLength);
    if (this.names.has(step)) return step;
    return this.patterns.length === 0 ? ANY_OTHER_KEY : undefined;
  }

  private findChild(step: Step, evaluation: Evaluation): Outline {
    const nodes = this.nodes.flatMap((node) =>
      describing(node, step, evaluation).concat((typeof step === "number" && node.contains) || []),
    );
    const key = String(nodes.map(({ id }) => id).sort());
    const known = this.kept.get(key);
    if (known) return known;

    if (this.kept.size >= MAX_KEPT_OUTLINES) {
      for (const outline of this.kept.values()) outline.children.clear();
      this.kept.clear();
    }
    const outline = new Outline(nodes, this.kept);
    this.kept.set(key, outline);
    return outline;
  }
}

/** The nodes that `node` has for a member or an item, its catch-all for the unevaluated included. */
export function describing(node: SchemaNode, step: Step, evaluation: Evaluation): SchemaNode[] {
  const nodes = node.nodesFor(step, evaluation);
  return nodes.length > 0 ? nodes : nodes.concat(node.unevaluatedFor(step) ?? []);
}

function namesIn({ properties, required, dependentRequired, dependentSchemas }: SchemaNode): string[] {
  return [
    ...properties.keys(),
    ...required,
    ...dependentRequired.flatMap(({ key, names }) => [key, ...names]),
    ...dependentSchemas.map(({ key }) => key),
  ];
}
