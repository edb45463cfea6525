import type { SchemaError } from "./error";
import type { Evaluation } from "./evaluation";
import { type Rule, reachable, SchemaNode } from "./node";

const ADVICE = "cannot be checked, because the tool's schema is faulty there: leave it out";

const refuseAtGap: Rule = (_value, evaluation, place) => {
  evaluation.reachedGap = true;
  return evaluation.report(place, "schema", ADVICE);
};

/** The subschemas that could not be compiled. Nothing is guessed about them: no value that reaches one passes. */
export class Gaps {
  private readonly errors = new Map<SchemaNode, SchemaError>();

  add(node: SchemaNode, error: SchemaError): void {
    const { id, pointer, isShared } = node;
    // Whatever was read before the fault goes too, so that half a subschema declares no keys.
    Object.assign(node, new SchemaNode(id, pointer), { isShared, rules: [refuseAtGap] });
    this.errors.set(node, error);
  }

  reasons(): string[] {
    return [...new Set([...this.errors.values()].map(({ message }) => message))];
  }

  /** Throws if a gap lies in the way of the arguments as a whole, of a required one, or of all of them. */
  refuseIfUnusable(root: SchemaNode): void {
    if (this.errors.size === 0) return;

    const whole = reachable([root], (node) => node.parts().concat(node.not ?? []));
    const binding = reachable([root], ({ allOf }) => allOf);
    const required = new Set(binding.flatMap((node) => node.required));
    const members = binding.flatMap(({ properties }) => [...properties]);
    const blocked = members.filter(([, node]) => this.errorAt(node));
    const fatal = blocked.filter(([name]) => blocked.length === members.length || required.has(name));

    for (const node of [...whole, ...fatal.map(([, node]) => node)]) {
      const error = this.errorAt(node);
      if (error) throw error;
    }
  }

  private errorAt(node: SchemaNode): SchemaError | undefined {
    const gap = reachable([node], ({ allOf }) => allOf).find((part) => this.errors.has(part));
    return gap && this.errors.get(gap);
  }
}

/** Under `not`, `if` or `oneOf`, failing at a gap can add up to a pass, which must not stand. */
export function refuseIfGapReached(evaluation: Evaluation): void {
  if (!evaluation.reachedGap || evaluation.issues.length > 0) return;
  evaluation.report("root", "schema", "cannot be checked, because part of the tool's schema is faulty");
}
