import { join } from "node:path";
import { packageRoot } from "@/lib/core/package-root";

// Both parsers give JSON with hundreds of node types. Walking it without types leaves no branch unvisited.

export type Parsed = { statements: unknown[] } | { failure: Failure };

/** `invalid`: not the dialect's grammar. `beyond`: too large, deep or slow, though a server might run it. */
export type Failure = "invalid" | "beyond";

/**
 * Each parser finds its WebAssembly file beside itself, so it must be loaded from its package and never bundled.
 * A bundler can follow an imported `createRequire`, but not this one.
 */
export function packageLoader() {
  return process.getBuiltinModule("node:module").createRequire(join(packageRoot(), "package.json"));
}

const isBranch = (node: unknown): node is Record<string, unknown> =>
  typeof node === "object" && node !== null;

export function at(node: unknown, ...path: (string | number)[]): unknown {
  let found = node;
  for (const step of path) found = isBranch(found) ? found[step] : undefined;
  return found ?? undefined;
}

export function listAt(node: unknown, ...path: (string | number)[]): unknown[] {
  const found = at(node, ...path);
  return Array.isArray(found) ? found : [];
}

export function textAt(node: unknown, ...path: (string | number)[]): string {
  const found = at(node, ...path);
  return typeof found === "string" ? found : "";
}

export const fieldsOf = (node: unknown): [string, unknown][] => (isBranch(node) ? Object.entries(node) : []);

/** The type and body of a node such as `{ SelectStmt: { … } }`. */
export const unwrap = (node: unknown): [type: string, body: unknown] =>
  fieldsOf(node)[0] ?? [String(node), {}];

export function someField(node: unknown, matches: (key: string, value: unknown) => boolean): boolean {
  return fieldsOf(node).some(([key, value]) => matches(key, value) || someField(value, matches));
}

export function isDeeperThan(node: unknown, levels: number): boolean {
  if (!isBranch(node)) return false;
  return levels === 0 || Object.values(node).some((child) => isDeeperThan(child, levels - 1));
}

/** Equal for expressions that are written alike. Subqueries have none, or nested ones would be spelt over and over. */
export function spell(node: unknown, { subquery, position }: { subquery: string; position?: RegExp }) {
  if (someField(node, (key) => key === subquery)) return undefined;
  return JSON.stringify(node, (key, value) => (position?.test(key) ? undefined : value));
}

/** `CreateTableAsStmt` is a `create`, and `VariableSetStmt` a `set`. */
export function verbOf(statementType: string): string {
  return /[A-Z][a-z]*/.exec(statementType.replace(/^Variable/, ""))?.[0].toLowerCase() ?? "other";
}
