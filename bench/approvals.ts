import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { type Client, legacyClient, modernClient, restClient } from "./clients";
import { quantile } from "./load";
import type { Servers } from "./servers";
import { commandFor } from "./stdio-link";
import { table } from "./table";
import { answerFor } from "./workloads";

const WARM_UP = 20;
const CLICKS_PER_ROUND = 40;

/** Long enough for the agent to be asleep when the click comes, as it is when a person decides. */
const SETTLE_MS = 20;

/** The time from sending a decision until the waiting agent has read its result. */
export async function measureApprovals(servers: Servers, rounds: number): Promise<string> {
  const [gate, otherOrigin] = await servers.replicas({
    sources: { app: { kind: "mcp", zone: "internal", command: commandFor("upstream.ts") } },
    rules: [{ name: "held", tools: ["app__write"], verdict: "hold" }],
  });
  const mcp = gate("/api/mcp", "app");
  const clients = {
    "MCP 2025": await legacyClient(mcp),
    "MCP 2026": modernClient(mcp),
    REST: restClient(gate("/api/v1/calls", "app")),
  };
  const origins = { "the same": new URL(mcp.url).origin, another: otherOrigin };

  const clicks = rounds * CLICKS_PER_ROUND;
  const rows: string[][] = [];
  for (const [name, client] of Object.entries(clients)) {
    for (const [replica, origin] of Object.entries(origins)) {
      const times: number[] = [];
      for (let click = -WARM_UP; click < clicks; click++) {
        const time = await timeClick(client, adminApi(origin, servers.adminToken), `${rows.length} ${click}`);
        if (click >= 0) times.push(time);
      }
      rows.push([name, replica, quantile(times, 0.5).toFixed(1), quantile(times, 0.99).toFixed(1)]);
    }
  }
  return table(
    `From click to result, ${clicks} clicks each`,
    ["Agent", "Replica clicked on", "p50 ms", "p99 ms"],
    rows,
  );
}

async function timeClick(
  client: Client,
  admin: ReturnType<typeof adminApi>,
  message: string,
): Promise<number> {
  let answered = false;
  const answer = client("write", { message }).then((text) => {
    answered = true;
    return { text, at: performance.now() };
  });

  let approvalId: string | undefined;
  while (!approvalId) {
    if (answered) throw new Error(`The call was not held: ${(await answer).text}`);
    approvalId = (await admin("approvals?status=pending")).items?.[0]?.id;
    await sleep(SETTLE_MS);
  }

  const clickedAt = performance.now();
  await admin(`approvals/${approvalId}/decision`, { decision: "approve" });
  const { text, at } = await answer;
  if (text !== answerFor("write", message)) throw new Error(`A wrong reply to an approved call: ${text}`);
  return at - clickedAt;
}

function adminApi(origin: string, token: string) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return async (path: string, message?: object) => {
    const options = { method: message ? "POST" : "GET", headers, body: JSON.stringify(message) };
    const { statusCode, body } = await request(`${origin}/api/v1/admin/${path}`, options);
    if (statusCode !== 200) throw new Error(`${path} answered ${await body.text()}`);
    return (await body.json()) as { items?: { id: string }[] };
  };
}
