export type Report = {
  /** The figures, printed as a table with one row for each key. */
  table: Record<string, Record<string, string | number>>;
  /** Lines that explain the figures, such as the cases that failed. */
  notes: string[];
  /** Each target is stated in words. Missing one fails the run. */
  targets: { target: string; met: boolean }[];
};

/** Measures the product on one folder of data. */
export type Evaluator = (folder: string) => Promise<Report>;

export function percent(part: number, whole: number): string {
  return whole === 0 ? "n/a" : `${((100 * part) / whole).toFixed(1)}%`;
}

export function share(count: number, of: number) {
  return { count, of, share: percent(count, of) };
}

export function printReport({ table, notes, targets }: Report): void {
  console.table(table);
  for (const note of notes) console.log(`  ${note}`);
  for (const { target, met } of targets) console.log(`${met ? "met   " : "MISSED"}  ${target}`);
}
