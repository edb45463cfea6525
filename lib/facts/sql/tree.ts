// Both parsers give JSON with hundreds of node types. Walking it without types leaves no branch unvisited.

export type Parsed = { statements: unknown[] } | { failure: Failure };

/** `invalid`: not the dialect's grammar. `beyond`: too large, deep or slow, though a server might run it. */
export type Failure = "invalid" | "beyond";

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

function someField(node: unknown, matches: (key: string, value: unknown) => boolean): boolean {
  return fieldsOf(node).some(([key, value]) => matches(key, value) || someField(value, matches));
}

export function isDeeperThan(node: unknown, levels: number): boolean {
  if (!isBranch(node)) return false;
  return levels === 0 || Object.values(node).some((child) => isDeeperThan(child, levels - 1));
}

/** What a dialect's expressions look like. */
export interface Shapes {
  /** The field that opens a subquery. */
  subquery: string;
  /** The fields that say where in the text a node is. */
  position?: RegExp;
  /** Gives nothing if the answer lies further down. */
  isColumn(key: string, node: unknown): boolean | undefined;
}

// Every subquery's WHERE is examined in its turn, so these stop early or nesting would take quadratic time.

/** Equal for expressions that are written alike. One with a subquery has no spelling. */
export function spell(node: unknown, { subquery, position }: Shapes): string | undefined {
  if (someField(node, (key) => key === subquery)) return undefined;
  return JSON.stringify(node, (key, value) => (position?.test(key) ? undefined : value));
}

/** A subquery within a subquery is taken to have one. */
export function hasColumn(node: unknown, shapes: Shapes, isInSubquery = false): boolean {
  return fieldsOf(node).some(([key, child]) => {
    if (key === shapes.subquery) return isInSubquery || hasColumn(child, shapes, true);
    return shapes.isColumn(key, child) ?? hasColumn(child, shapes, isInSubquery);
  });
}

/** `CreateTableAsStmt` is a `create`, and `VariableSetStmt` a `set`. */
export function verbOf(statementType: string): string {
  return /[A-Z][a-z]*/.exec(statementType.replace(/^Variable/, ""))?.[0].toLowerCase() ?? "other";
}
