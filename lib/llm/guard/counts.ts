/** How many values of each type were hidden. */
export type Counts = Record<string, number>;

export function addCounts(total: Counts, counts: Partial<Counts>): void {
  for (const type in counts) total[type] = (total[type] ?? 0) + (counts[type] ?? 0);
}
