import { request } from "undici";
import { legacyClient } from "./clients";
import { measure, quantile } from "./load";
import type { Servers } from "./servers";
import { commandFor } from "./stdio-link";
import { table } from "./table";
import { echo } from "./workloads";

/** Each round of recording is this many times as long as a round of the other parts. */
const RECORDING = 8;

const recorded = Array.from({ length: 5 }, (_, number) => ({
  name: `word-${number}`,
  when: `args.message.contains('forbidden ${number}')`,
  verdict: "deny",
}));
const added = { name: "sevens", when: "args.message.endsWith('7')", verdict: "hold" };

const POLICIES = {
  "A new rule about another tool": [...recorded, { ...added, tools: ["app__write"] }],
  "A new rule that reads every call's arguments": [...recorded, added],
};

/** Replays real traces through the admin API. Calls made one at a time share no commit, so each has a payload to open. */
export async function measureReplay(
  servers: Servers,
  { rounds, seconds }: { rounds: number; seconds: number },
): Promise<string> {
  const sources = { app: { kind: "mcp", zone: "internal", command: commandFor("upstream.ts") } };
  const target = (await servers.gatehouse({ sources, rules: recorded }))("/api/mcp", "app");
  const client = await legacyClient(target);

  async function replay(body: object): Promise<number> {
    const started = performance.now();
    const reply = await request(new URL("/api/v1/admin/replays", target.url), {
      method: "POST",
      headers: { authorization: `Bearer ${servers.adminToken}` },
      body: JSON.stringify(body),
    });
    const { calls, cannotTell } = (await reply.body.json()) as { calls: number; cannotTell: number };
    if (!(calls > 0 && cannotTell < calls / 100)) throw new Error("The replay did not judge the calls.");
    return (calls * 1000) / (performance.now() - started);
  }

  const ranges = [];
  for (const lanes of [32, 1]) {
    const since = new Date().toISOString();
    await measure(client, echo, lanes, seconds * RECORDING);
    ranges.push({ since, until: new Date().toISOString() });
  }

  const rows: string[][] = [];
  for (const [title, rules] of Object.entries(POLICIES)) {
    const row = [title];
    for (const range of ranges) {
      const rates: number[] = [];
      for (let round = 0; round < rounds; round++) rates.push(await replay({ rules, ...range }));
      row.push(`${Math.round(quantile(rates, 0.5)).toLocaleString("en")} calls/s`);
    }
    rows.push(row);
  }

  const alone = await measure(client, echo, 1, seconds);
  let isMeasuring = true;
  const measuring = measure(client, echo, 1, seconds).finally(() => {
    isMeasuring = false;
  });
  while (isMeasuring) await replay({ rules: [...recorded, added], ...ranges[0] });
  const [idle, busy] = [alone, await measuring].map(
    ({ p50, p99 }) => `${p50.toFixed(1)} and ${p99.toFixed(1)} ms`,
  );

  const rates = table("Replay", ["", "Recorded 32 at once", "Recorded one at a time"], rows);
  return `${rates}\nAn echo's p50 and p99: ${idle} alone, ${busy} during a replay.\n`;
}
