import type { Json, JsonObject } from "@/lib/json/value";
import type { Evaluation } from "./evaluation";
import { TOOL_SCHEMA } from "./locations";
import type { SchemaNode } from "./node";
import { describing } from "./outline";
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

/**
 * Whether the object at `path` may have undeclared keys. Only branches that the arguments match have a say,
 * so the `null` in "an object or null" opens nothing.
 */
export function allowsExtras(root: SchemaNode, args: Json, path: Step[], evaluation: Evaluation): boolean {
  const known = new Map<number, Stance>();

  function stanceOf(node: SchemaNode, value: Json, depth: number): Stance {
    // An argument that is itself a schema may use any keyword.
    if (!node.pointer.startsWith(TOOL_SCHEMA)) return "extras";
    const key = node.id * (path.length + 1) + depth;
    const stance = known.get(key) ?? prevailing(AMONG_PARTS, stancesWithin(node, value, depth));
    known.set(key, stance);
    return stance;
  }

  function stancesWithin(node: SchemaNode, value: Json, depth: number): Stance[] {
    const stances = bindingParts(node, value, evaluation).map((part) => stanceOf(part, value, depth));
    for (const { branches } of node.unions) {
      const matching = branches.filter((branch) => evaluation.checkOnce(branch, value));
      stances.push(
        prevailing(
          AMONG_BRANCHES,
          matching.map((branch) => stanceOf(branch, value, depth)),
        ),
      );
    }
    if (speaksOfKeys(node)) stances.push("partial");

    const step = path[depth];
    if (step === undefined) return [...stances, ownStance(node)];
    for (const member of describing(node, step, evaluation)) {
      const stance = stanceOf(member, (value as JsonObject)[step] as Json, depth + 1);
      stances.push(stance === "silent" ? "free" : stance);
    }
    return stances;
  }

  const stance = stanceOf(root, args, 0);
  return stance !== "lists" && stance !== "partial";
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
