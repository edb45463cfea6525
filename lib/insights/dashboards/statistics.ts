// Browser code may import this file.

/** A rate or a median of fewer cases than this is marked as a small sample. */
export const SMALL_SAMPLE = 20;

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function share(count: number, of: number): number | null {
  return of > 0 ? count / of : null;
}

/** The least value that this fraction of the values do not exceed. */
export function percentile(values: number[], fraction: number): number | null {
  return new Float64Array(values).sort()[Math.ceil(values.length * fraction) - 1] ?? null;
}

/** By how much the least-squares line through evenly spaced values rises at each step. */
export function slope(values: number[]): number {
  const middle = (values.length - 1) / 2;
  return sum(values.map((value, x) => (x - middle) * value)) / sum(values.map((_, x) => (x - middle) ** 2));
}

export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
