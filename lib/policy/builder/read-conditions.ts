import type { ASTNode } from "@marcbachmann/cel-js";
import { childrenOf, type Path, parseExpression, pathOf, shapeOf } from "../syntax";
import { CLOCK_METHODS, type Condition, type Conditions, faultOf, writeCondition } from "./conditions";
import { operatorNames, operators } from "./operators";

const VARIABLES = ["args", "facts", "run", "agent", "tool", "model", "request", "tokens", "findings"];

/** The builder's rows for an expression, if they would write the very same one. */
export function readConditions(source: string): Conditions | undefined {
  if (source.trim() === "") return { match: "all", rows: [] };
  const root = parseExpression(source);
  if (!root || hasComment(source)) return undefined;

  const joint = root.op === "||" ? "||" : "&&";
  const rows = clausesOf(root, joint).map(readCondition);
  return rows.every((row) => row !== undefined) ? { match: joint === "||" ? "any" : "all", rows } : undefined;
}

/** Rows have no place for one, and saving would lose it. */
function hasComment(source: string): boolean {
  return source.replace(/"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/g, "").includes("//");
}

function clausesOf(node: ASTNode, joint: string): ASTNode[] {
  return node.op === joint ? childrenOf(node).flatMap((child) => clausesOf(child, joint)) : [node];
}

/** Gathers the field and the values, and tries each operator until one writes the same clause. */
function readCondition(clause: ASTNode): Condition | undefined {
  const [, whenAbsent, test = clause] = clause.op === "?:" ? clause.args : [];
  const ifAbsent = whenAbsent && whenAbsent.args === true;
  const { fields, literals, zone } = gather(test);
  const [field, other] = fields;
  if (!field) return undefined;

  const shape = shapeOf(clause);
  const claim = other?.slice(2) ?? [];
  return operatorNames
    .map((operator): Condition => {
      const { takes } = operators[operator];
      const values = takes === "nothing" ? [] : takes === "claim" ? claim : literals;
      return { field, operator, values, zone, ifAbsent };
    })
    .find((row) => {
      const written = parseExpression(writeCondition(row));
      return written && shapeOf(written) === shape && !faultOf(row);
    });
}

function gather(root: ASTNode) {
  const found = { fields: [] as Path[], literals: [] as string[], zone: undefined as string | undefined };

  function visit(node: ASTNode): void {
    const path = pathOf(node);
    const part =
      node.op === "rcall" && Object.keys(CLOCK_METHODS).find((key) => CLOCK_METHODS[key] === node.args[0]);
    if (path) {
      if (VARIABLES.includes(path[0] ?? "")) found.fields.push(path);
    } else if (part) {
      found.fields.push(["now", part]);
      found.zone = String(childrenOf(node).at(-1)?.args);
    } else if (node.op === "value" && typeof node.args === "string") {
      found.literals.push(node.args);
    } else if (node.op === "value" || node.op === "-_") {
      found.literals.push(node.input.slice(node.range.start, node.range.end));
    } else {
      childrenOf(node).forEach(visit);
    }
  }
  visit(root);
  return found;
}
