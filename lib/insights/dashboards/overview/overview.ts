import type { Context } from "@/lib/context";
import type { Scope } from "../scope";
import { type Column, listOf, periodHeading, periodRow, type Sheet } from "../sheet";
import { sum } from "../statistics";
import { type Figure, figureLabels, VERDICTS } from "../tally/figures";
import { BUCKETS, histogramPercentile } from "../tally/histogram";
import { readTallies, type Tally } from "../tally/read";

const counted = (key: Figure): Column => ({
  key,
  label: figureLabels[key],
  unit: "count",
  filter: { counted: key },
});

const latencyColumns: Column[] = [
  { key: "p50", label: "Median", unit: "ms", sample: "ended" },
  { key: "p95", label: "95th percentile", unit: "ms", sample: "ended" },
  { key: "ended", label: "Calls that ran", unit: "count" },
];

export async function readOverview(context: Context, scope: Scope) {
  const tallies = await readTallies(context, scope);
  const rows = scope.periods.map((period, position) =>
    periodRow(period, measure(tallies.slice(position, position + 1))),
  );
  const sheet = (columns: Column[]): Sheet => ({
    heading: periodHeading(scope),
    list: listOf("/traces", scope),
    columns,
    rows,
  });
  return {
    totals: measure(tallies),
    sheets: {
      verdicts: sheet(VERDICTS.map(counted)),
      masked: sheet([counted("masked")]),
      stopped: sheet([counted("stopped")]),
      latency: sheet(latencyColumns),
    },
  };
}

function measure(tallies: Tally[]) {
  const total = (figure: Figure) => sum(tallies.map((tally) => tally[figure]));
  const histogram = Array.from({ length: BUCKETS }, (_, bucket) =>
    sum(tallies.map(({ latency }) => latency[bucket] ?? 0)),
  );
  return {
    calls: sum(VERDICTS.map(total)),
    allow: total("allow"),
    warn: total("warn"),
    mask: total("mask"),
    hold: total("hold"),
    deny: total("deny"),
    masked: total("masked"),
    stopped: total("stopped"),
    ended: sum(histogram),
    p50: histogramPercentile(histogram, 0.5),
    p95: histogramPercentile(histogram, 0.95),
  };
}
