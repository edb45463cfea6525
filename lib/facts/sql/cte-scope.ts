/** Whether a CTE of that name is in scope. */
export type IsCte = (name: string) => boolean;

/**
 * The scope at each position of a WITH list, and past its end for the statement itself.
 * Unless the list is recursive a CTE sees only those before it, so in its own body its name is a table's.
 */
export function cteScope(names: string[], isRecursive: boolean, outer: IsCte): (position: number) => IsCte {
  const positions = new Map(names.map((name, position) => [name, position]));
  return (position) => (name) => {
    const declaredAt = positions.get(name);
    return (declaredAt !== undefined && (isRecursive || declaredAt < position)) || outer(name);
  };
}
