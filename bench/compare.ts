import type { Client } from "./clients";
import { type Measurement, measure, quantile } from "./load";
import { table } from "./table";
import type { Workload } from "./workloads";

const LANES = 32;
const WARM_UP_SECONDS = 4;

export interface Comparison {
  title: string;
  workload: Workload;
  /** The name of the row that ratios refer to. */
  peer: string;
  /** The first has no gateway. */
  rows: { name: string; client: Client; masks?: boolean }[];
}

export interface Settings {
  rounds: number;
  seconds: number;
}

/** Measures the rows in turn, round after round, so that a drift in the machine's speed hits them alike. */
export async function compare(
  { title, workload, peer: peerName, rows }: Comparison,
  { rounds, seconds }: Settings,
): Promise<string> {
  const results = rows.map((row) => ({ ...row, loaded: [] as Measurement[], alone: [] as Measurement[] }));

  for (const { client, masks } of rows) await measure(client, workload, LANES, WARM_UP_SECONDS, masks);
  for (let round = 1; round <= rounds; round++) {
    console.error(`${title}: round ${round} of ${rounds}`);
    for (const { client, masks, loaded, alone } of results) {
      loaded.push(await measure(client, workload, LANES, seconds, masks));
      alone.push(await measure(client, workload, 1, seconds / 2, masks));
    }
  }

  const [direct, peer] = [results[0], results.find(({ name }) => name === peerName)];
  if (!direct || !peer) throw new Error("A comparison needs a direct row and a peer.");
  const lines = results.map(({ name, loaded, alone }) => {
    const ratios = loaded.map(
      (each, round) => each.callsPerSecond / (peer.loaded[round]?.callsPerSecond ?? 0),
    );
    const added = alone.map((each, round) => each.p50 - (direct.alone[round]?.p50 ?? 0));
    return [
      name,
      Math.round(median(loaded.map((each) => each.callsPerSecond))).toLocaleString("en"),
      `${median(ratios).toFixed(2)}x (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`,
      median(loaded.map((each) => each.p99)).toFixed(1),
      median(alone.map((each) => each.p50)).toFixed(2),
      median(added).toFixed(2),
    ];
  });

  const heads = [
    "",
    `Calls/s, ${LANES} at once`,
    `Ratio to ${peer.name}`,
    "p99 ms",
    "p50 ms, alone",
    "Added ms",
  ];
  return table(title, heads, lines);
}

export const median = (values: number[]) => quantile(values, 0.5);
