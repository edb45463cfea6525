/** The tools of a database source whose `sql` argument is a statement, and the dialect that it is in. */
export function statementArguments(sourceKind: string, toolName: string): { sql?: "postgres" | "mysql" } {
  const takesStatement = toolName === "query" || toolName === "execute";
  return takesStatement && (sourceKind === "postgres" || sourceKind === "mysql") ? { sql: sourceKind } : {};
}

/** Whether the tool runs its statement in a read-only transaction, whatever the call is judged as. */
export function runsReadOnly(sourceKind: string, toolName: string): boolean {
  return toolName === "query" && "sql" in statementArguments(sourceKind, toolName);
}
