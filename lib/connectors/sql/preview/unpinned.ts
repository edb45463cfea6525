/** Why the rows that a statement touches cannot be pinned down. The message is a sentence for the approver. */
export class Unpinned extends Error {
  override readonly name = "Unpinned";
}

export function isUnpinned(error: unknown): error is Unpinned {
  return error instanceof Error && error.name === "Unpinned";
}

export const unknownForm = () => new Unpinned("Gatehouse cannot turn this form of statement into a query.");
