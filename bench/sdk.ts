import { z } from "zod";
import { Gatehouse, type Run } from "@/sdk/index";
import type { Client } from "./clients";
import { median, type Settings } from "./compare";
import { type Measurement, measure } from "./load";
import type { Servers } from "./servers";
import { table } from "./table";
import { answerFor, echo, rows, write } from "./workloads";

const CASES = [
  { title: "a small read", workload: echo, effect: "read", callsPerRun: 50_000 },
  { title: "a small write", workload: write, effect: "write", callsPerRun: 50_000 },
  { title: "a read of 100 KB with 2,000 personal values", workload: rows, effect: "read", callsPerRun: 100 },
] as const;

const LANES = 32;
const WARM_UP_SECONDS = 2;

/** The time that the gate adds to a local function: these functions only join strings, so all of it counts as added. */
export async function measureSdk(servers: Servers, { rounds, seconds }: Settings): Promise<string> {
  const gate = await servers.gatehouse({ sources: { app: { kind: "client", zone: "internal" } } });
  const gatehouse = new Gatehouse({ url: gate("", "app").url, token: servers.token, source: "app" });
  const cases = CASES.map((each) => ({ ...each, client: clientFor(gatehouse, each) }));

  const lines: string[][] = [];
  for (const { title, workload, client } of cases) {
    console.error(`A local function: ${title}`);
    await measure(client, workload, LANES, WARM_UP_SECONDS, true);
    const [alone, loaded]: [Measurement[], Measurement[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      alone.push(await measure(client, workload, 1, seconds, true));
      loaded.push(await measure(client, workload, LANES, seconds, true));
    }
    lines.push([
      title,
      median(alone.map(({ p50 }) => p50)).toFixed(2),
      median(alone.map(({ p99 }) => p99)).toFixed(2),
      Math.round(median(loaded.map(({ callsPerSecond }) => callsPerSecond))).toLocaleString("en"),
    ]);
  }
  const heads = ["Function", "p50 ms, alone", "p99 ms, alone", `Calls/s, ${LANES} at once`];
  return table("Time added to a local function", heads, lines);
}

/** It starts a new run now and then, as an application does for each of its users. */
function clientFor(
  gatehouse: Gatehouse,
  { title, workload, effect, callsPerRun }: (typeof CASES)[number],
): Client {
  const gated = gatehouse.tool({
    name: workload.tool,
    description: title,
    input: z.object({ message: z.string() }),
    effect,
    run: ({ message }) => answerFor(workload.tool, message),
  });
  let calls = 0;
  let run: Promise<Run>;
  return async (_tool, args) => {
    if (calls++ % callsPerRun === 0) run = gatehouse.startRun({ subject: "bench" });
    return gated(args as { message: string }, { run: await run });
  };
}
