// Browser code may import this file.

/** The `now` that `newId` made an id with. */
export function timeOfId(id: string): number {
  return Number.parseInt(id.slice(-21, -12), 36);
}
