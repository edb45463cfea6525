import type { ASTNode } from "@marcbachmann/cel-js";
import { isJsonObject } from "@/lib/json/value";
import { conditionOf } from "./coding/rules";
import type { Rule } from "./rule";
import { childrenOf, type Path, parseExpression, pathOf } from "./syntax";

export interface Read {
  path: Path;
  /** The rule asks somewhere whether it is there, or gives a fallback for it. */
  guarded: boolean;
  /** The rule does more than ask with `has` whether it is there. */
  needsValue: boolean;
}

/** What a rule's expressions read, each once. */
export function readsOf(rule: Partial<Rule>): Read[] {
  const { budget, set = {} } = rule;
  const reads = new Map<string, Read>();

  function note(path: Path, guarded: boolean, needsValue: boolean): void {
    const key = JSON.stringify(path);
    const known = reads.get(key);
    reads.set(key, {
      path,
      guarded: guarded || known?.guarded === true,
      needsValue: needsValue || known?.needsValue === true,
    });
  }

  function visit(node: ASTNode, isInHas: boolean): void {
    const path = pathOf(node);
    if (path) return void note(path, isInHas || node.op === ".?" || node.op === "[?]", !isInHas);

    if (node.op === "in") {
      const [key, holder] = [node.args[0].args, pathOf(node.args[1])];
      if (holder && node.args[0].op === "value" && typeof key === "string")
        note([...holder, key], true, false);
    }
    for (const child of childrenOf(node)) visit(child, node.op === "call" && node.args[0] === "has");
  }

  const values = Object.values(set).map((value) => isJsonObject(value) && value.cel);
  for (const source of [conditionOf(rule), budget?.sum, budget?.by, ...values]) {
    const root = typeof source === "string" && parseExpression(source);
    if (root) visit(root, false);
  }
  return [...reads.values()];
}
