import { Client as OfficialClient, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { request } from "undici";
import { legacyClient, type Target } from "./clients";
import { manyRules, manyTools, RULE_COUNT, TOOL_COUNT } from "./large-catalog";
import { measure, quantile } from "./load";
import type { Servers } from "./servers";
import { commandFor } from "./stdio-link";
import { table } from "./table";
import { echo } from "./workloads";

const TRACES_READ = 1000;

/** A running Gatehouse with a large catalog and a large policy. A decision's time is read from its own traces. */
export async function measureScale(servers: Servers, seconds: number): Promise<string> {
  const command = commandFor("upstream.ts", "--many-tools");
  const gate = await servers.gatehouse({
    sources: { big: { kind: "mcp", zone: "internal", command } },
    rules: manyRules,
  });
  const target = gate("/api/mcp", "big");
  const listings = await timeListings(target);

  const client = await legacyClient(target);
  let calls = 0;
  const anyTool: typeof client = (_tool, args) =>
    client(manyTools[(calls++ * 7919) % TOOL_COUNT]?.name ?? "", args);
  // Long enough for every tool's schema to be compiled.
  while (calls < 3 * TOOL_COUNT) await measure(anyTool, echo, 32, seconds);
  const loaded = await measure(anyTool, echo, 32, seconds * 2);
  const decisions = await decisionTimes(new URL(target.url).origin, servers.adminToken);

  return table(
    `${TOOL_COUNT} tools and ${RULE_COUNT} rules`,
    ["", ""],
    [
      ["A decision, p50 and p90", `${quantile(decisions, 0.5)} µs, ${quantile(decisions, 0.9)} µs`],
      [
        "Echo over all the tools, 32 at once",
        `${Math.round(loaded.callsPerSecond).toLocaleString("en")} calls/s`,
      ],
      ["`tools/list`, the first and p50", `${listings.first.toFixed(0)} ms, ${listings.p50.toFixed(0)} ms`],
      ["The same in the official client, p50", `${listings.official.toFixed(0)} ms`],
    ],
  );
}

async function timeListings({ url, token }: Target) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const onTheWire = await timeEach(
    async () => (await request(url, { method: "POST", headers, body })).body.arrayBuffer(),
    (bytes) => JSON.parse(Buffer.from(bytes).toString()).result.tools,
  );

  const official = new OfficialClient({ name: "bench", version: "1" });
  await official.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const parsed = await timeEach(
    () => official.listTools(),
    ({ tools }) => tools,
  );
  await official.close();
  return { first: onTheWire[0] ?? 0, p50: quantile(onTheWire, 0.5), official: quantile(parsed, 0.5) };
}

async function timeEach<Reply>(
  list: () => Promise<Reply>,
  toolsIn: (reply: Reply) => unknown[],
): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < 15; round++) {
    const started = performance.now();
    const reply = await list();
    times.push(performance.now() - started);
    if (toolsIn(reply).length <= TOOL_COUNT) throw new Error("The list is incomplete.");
  }
  return times;
}

async function decisionTimes(origin: string, adminToken: string): Promise<number[]> {
  const headers = { authorization: `Bearer ${adminToken}` };
  const get = async (path: string) => (await fetch(`${origin}/api/v1/admin/${path}`, { headers })).json();

  const times: number[] = [];
  for (const { id } of (await get(`traces?limit=${TRACES_READ}`)).items) {
    const [{ rules, steps }] = (await get(`traces/${id}`)).records;
    if (Object.keys(rules).length < 11) throw new Error("A call met fewer rules than cover it.");
    times.push(steps.decide.micros);
  }
  return times;
}
