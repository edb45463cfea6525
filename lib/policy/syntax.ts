import { type ASTNode, Environment } from "@marcbachmann/cel-js";

// Browser code may import this file. It reads and writes expressions, and evaluates none.

/** A variable and the members below it, such as `["args", "amount"]`. */
export type Path = string[];

const parser = new Environment({ enableOptionalTypes: true });

const RESERVED =
  /^(in|true|false|null|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while|__proto__|prototype|constructor)$/;

/** Undefined if it does not parse. */
export function parseExpression(source: string): ASTNode | undefined {
  try {
    return parser.parse(source).ast;
  } catch {
    return undefined;
  }
}

/** JSON's escapes are CEL's too. */
export const quote = (text: string): string => JSON.stringify(text);

export function isPlainName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name);
}

/** `mark` is `?` for a step that may find nothing. */
export function spellMember(name: string, mark = ""): string {
  return isPlainName(name) ? `.${mark}${name}` : `[${mark}${quote(name)}]`;
}

export function spellPath([variable, ...members]: Path): string {
  return variable + members.map((name) => spellMember(name)).join("");
}

/** What a node reads, if it is a variable followed only by fixed members. */
export function pathOf(node: ASTNode): Path | undefined {
  if (node.op === "id") return [node.args];

  let member: unknown;
  if (node.op === "." || node.op === ".?") member = node.args[1];
  else if (node.op === "[]" || node.op === "[?]") member = node.args[1].op === "value" && node.args[1].args;
  else return undefined;

  const holder = pathOf(node.args[0]);
  return holder && typeof member === "string" ? [...holder, member] : undefined;
}

export function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === "value") return [];
  const parts = [node.args as unknown].flat(3);
  return parts.filter((part): part is ASTNode => typeof part === "object" && part !== null);
}

/** The same for two expressions that differ only in spacing, brackets and quotes. */
export function shapeOf(node: ASTNode): string {
  if (node.op === "value") return `${typeof node.args} ${quote(String(node.args))}`;
  const names = [node.args as unknown].flat().filter((part) => typeof part === "string");
  return `${node.op} ${names.join()}(${childrenOf(node).map(shapeOf).join()})`;
}
