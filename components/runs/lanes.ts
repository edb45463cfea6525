import type { RunCall } from "@/lib/insights/run";

/** More would crowd out the calls on a phone. Every edge is also written out as a link. */
const MOST_LANES = 5;

/** One read, and the calls that it gave cause for. Rows count from the top; -1 lies on an earlier page. */
export interface Lane {
  column: number;
  source: number;
  targets: number[];
  end: number;
}

/** Gives each read a column that is free from its row to that of the last call which it reached. */
export function layLanes(calls: Pick<RunCall, "id" | "from">[]): Lane[] {
  const rowOf = new Map(calls.map(({ id }, row) => [id, row]));
  const reads = new Map<string, Omit<Lane, "column">>();
  for (const [row, { from }] of calls.entries()) {
    for (const traceId of new Set(from.map((edge) => edge.traceId))) {
      if (traceId === undefined) continue;
      const { source = rowOf.get(traceId) ?? -1, targets = [] } = reads.get(traceId) ?? {};
      if (source < row) reads.set(traceId, { source, targets: [...targets, row], end: row });
    }
  }

  const busyThrough: number[] = Array(MOST_LANES).fill(-Infinity);
  return [...reads.values()]
    .sort((a, b) => a.source - b.source)
    .flatMap((read) => {
      const column = busyThrough.findIndex((row) => row < read.source);
      if (column < 0) return [];
      busyThrough[column] = read.end;
      return { ...read, column };
    });
}
