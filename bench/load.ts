import type { Client } from "./clients";
import type { Workload } from "./workloads";

export interface Measurement {
  callsPerSecond: number;
  p50: number;
  p99: number;
}

let callsMade = 0;

/** A closed loop: each of `lanes` callers sends its next call when the last is answered. A wrong reply ends the run. */
export async function measure(
  client: Client,
  workload: Workload,
  lanes: number,
  seconds: number,
  masks = false,
): Promise<Measurement> {
  const latencies: number[] = [];
  const started = performance.now();

  async function runLane() {
    while (performance.now() - started < seconds * 1000) {
      const call = callsMade++;
      const sentAt = performance.now();
      const text = await client(workload.tool, workload.argumentsFor(call));
      latencies.push(performance.now() - sentAt);
      if (text !== workload.expected(call, masks))
        throw new Error(`A wrong reply to ${workload.tool}: ${text?.slice(0, 200)}`);
    }
  }
  await Promise.all(Array.from({ length: lanes }, runLane));

  return {
    callsPerSecond: (latencies.length * 1000) / (performance.now() - started),
    p50: quantile(latencies, 0.5),
    p99: quantile(latencies, 0.99),
  };
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}
