import type { Json } from "@/lib/json/value";
import type { Evaluation } from "./evaluation";
import { TOOL_SCHEMA } from "./locations";
import type { SchemaNode } from "./node";
import { describing, type Outline } from "./outline";
import type { Step } from "./pointer";
import { bindingParts } from "./rules/composition";

/**
 * What a schema says about the keys of one object, which may lie deep inside the value that it describes:
 * - `extras`: it explicitly allows other keys;
 * - `lists`: it lists the object's properties;
 * - `free`: it describes the object and lists nothing;
 * - `partial`: it only adds to a description given elsewhere, as a lone `required` does;
 * - `silent`: it says nothing about keys at all.
 */
type Stance = "extras" | "lists" | "free" | "partial" | "silent";

/** Which stance prevails among schemas that all apply. */
const AMONG_PARTS: Stance[] = ["extras", "lists", "free", "partial", "silent"];

/** Which prevails among the matching branches of a union, any one of which would do. */
const AMONG_BRANCHES: Stance[] = ["extras", "free", "silent", "lists", "partial"];

/** An object or array in the arguments, and the way to it. */
export type Position = {
  value: Json;
  outline: Outline;
  from?: { parent: Position; step: Step };
  /** Answers already found for objects at or below this position, by the stances that reached it. */
  answers?: Map<string, boolean>;
};

/** The stances of the nodes one step further down, on the way to the object in question. */
type Below = { step: Step; stances: Map<SchemaNode, Stance> };

/**
 * Whether the object at `position` may have undeclared keys. Stances are combined from the object up to the
 * root. Only branches that the arguments match have a say, so the `null` in "an object or null" opens nothing.
 */
export function allowsExtras(position: Position, evaluation: Evaluation, below?: Below): boolean {
  const { outline, from } = position;
  const stances = stancesAt(position, evaluation, below);
  const ordered = outline.nodes.map((node) => stances.get(node));
  // At the top, the first node of the outline is the whole schema.
  if (!from) return ordered[0] !== "lists" && ordered[0] !== "partial";

  const key = ordered.join();
  position.answers ??= new Map();
  const answer =
    position.answers.get(key) ?? allowsExtras(from.parent, evaluation, { step: from.step, stances });
  position.answers.set(key, answer);
  return answer;
}

function stancesAt(
  { value, outline }: Position,
  evaluation: Evaluation,
  below?: Below,
): Map<SchemaNode, Stance> {
  const known = new Map<SchemaNode, Stance>();

  function stanceOf(node: SchemaNode): Stance {
    const stance = known.get(node) ?? prevailing(AMONG_PARTS, stancesWithin(node));
    known.set(node, stance);
    return stance;
  }

  function stancesWithin(node: SchemaNode): Stance[] {
    // An argument that is itself a schema may use any keyword.
    if (!node.pointer.startsWith(TOOL_SCHEMA)) return ["extras"];

    const stances = bindingParts(node, value, evaluation).map(stanceOf);
    for (const { branches } of node.unions) {
      const matching = branches.filter((branch) => evaluation.checkOnce(branch, value));
      stances.push(prevailing(AMONG_BRANCHES, matching.map(stanceOf)));
    }
    if (speaksOfKeys(node)) stances.push("partial");
    if (!below) return [...stances, ownStance(node)];

    for (const member of describing(node, below.step, evaluation)) {
      const stance = below.stances.get(member) as Stance;
      stances.push(stance === "silent" ? "free" : stance);
    }
    return stances;
  }

  outline.nodes.forEach(stanceOf);
  return known;
}

function ownStance({ additionalProperties, unevaluatedProperties, properties }: SchemaNode): Stance {
  const rest = additionalProperties ?? unevaluatedProperties;
  if (rest && !rest.forbidsAll) return "extras";
  return properties.size > 0 ? "lists" : "silent";
}

function speaksOfKeys({ properties, required, condition, dependentSchemas }: SchemaNode): boolean {
  return properties.size > 0 || required.length > 0 || condition !== undefined || dependentSchemas.length > 0;
}

function prevailing(order: Stance[], stances: Stance[]): Stance {
  return order.find((stance) => stances.includes(stance)) ?? "silent";
}
