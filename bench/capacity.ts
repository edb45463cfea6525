import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import { scrapeMetrics } from "@/test/metrics";
import { legacyClient } from "./clients";
import { measure, quantile } from "./load";
import type { Servers } from "./servers";
import { commandFor } from "./stdio-link";
import { table } from "./table";
import { echo, write } from "./workloads";

const WAITING = 5000;
const WAITING_PER_RUN = 100;
const STARTS = 5;
const MICROSECONDS_PER_TICK = 10_000;

const sources = { app: { kind: "mcp", zone: "internal", command: commandFor("upstream.ts") } };

/** What one replica costs and holds. It reads `/proc`, and so needs Linux. */
export async function measureCapacity(servers: Servers, seconds: number): Promise<string> {
  return [
    await measureCost(servers, seconds),
    await measureWaiting(servers),
    await measureStart(servers),
  ].join("\n");
}

async function measureCost(servers: Servers, seconds: number): Promise<string> {
  const target = (await servers.gatehouse({ sources }))("/api/mcp", "app");
  const pid = servers.pidOf(target.url);
  const client = await legacyClient(target);

  const rows: string[][] = [];
  for (const workload of [echo, write]) {
    await measure(client, workload, 32, 10);
    await signCheckpoint(target.url, servers.adminToken);
    const before = processorTime(pid);
    const { callsPerSecond } = await measure(client, workload, 32, 10 * seconds);
    const served = processorTime(pid);
    await signCheckpoint(target.url, servers.adminToken);
    const signed = processorTime(pid);

    const perCall = (from: typeof before, to: typeof before) =>
      [to.node - from.node, to.postgres - from.postgres].map(
        (time) => time / (callsPerSecond * 10 * seconds),
      );
    const figures = [callsPerSecond, ...perCall(before, served), ...perCall(served, signed)];
    rows.push([workload.tool, ...figures.map((each) => each.toFixed(0))]);
  }
  await servers.stopOne(target.url);
  const heads = ["", "Calls/s", "Node µs", "PostgreSQL µs", "Signing: Node µs", "Signing: PostgreSQL µs"];
  return table("Processor time for a call, 32 at once", heads, rows);
}

/** The gate does this by itself every five minutes, which is longer than any measurement lasts. */
async function signCheckpoint(url: string, token: string): Promise<void> {
  const { statusCode, body } = await request(new URL("/api/v1/admin/checkpoints", url), {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
  });
  await body.dump();
  if (statusCode !== 200) throw new Error(`Signing a checkpoint answered ${statusCode}.`);
}

/** In microseconds: of the gate, and of the embedded database beneath it. */
function processorTime(gate: number): { node: number; postgres: number } {
  const processes = readdirSync("/proc").flatMap(
    (name) => (/^\d+$/.test(name) && readProcess(Number(name))) || [],
  );
  const postmaster = processes.find(({ parent, name }) => parent === gate && name === "postgres")?.pid;
  const sum = (chosen: typeof processes) => chosen.reduce((total, { time }) => total + time, 0);
  return {
    node: sum(processes.filter(({ pid }) => pid === gate)),
    postgres: sum(processes.filter(({ parent }) => parent === postmaster)),
  };
}

function readProcess(pid: number) {
  try {
    const [, name, rest = ""] = /\((.*)\) (.*)/.exec(readFileSync(`/proc/${pid}/stat`, "utf8")) ?? [];
    const { 1: parent, 11: user = 0, 12: system = 0 } = rest.split(" ").map(Number);
    return { pid, name, parent, time: (user + system) * MICROSECONDS_PER_TICK };
  } catch {
    return undefined;
  }
}

async function measureWaiting(servers: Servers): Promise<string> {
  const rules = [{ name: "held", tools: ["app__write"], verdict: "hold" }];
  const gate = await servers.gatehouse({ sources, rules }, { GATEHOUSE_METRICS_TOKEN: servers.adminToken });
  const target = gate("/api/v1/calls", "app");
  const gauge = async (name: string) => (await scrapeMetrics(target.url, servers.adminToken))(name);
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  async function post(path: string, token: string | undefined, message: object) {
    const options = { dispatcher, method: "POST", headers: { authorization: `Bearer ${token}` } };
    const { body } = await request(new URL(path, target.url), { ...options, body: JSON.stringify(message) });
    return (await body.json()) as { token?: string; code?: string };
  }

  const idle = await gauge("process_resident_memory_bytes");
  const began = performance.now();
  const answers: Promise<{ code?: string }>[] = [];
  while (answers.length < WAITING) {
    const { token } = await post("/api/v1/runs", target.token, { subject: "bench" });
    for (let call = 0; call < WAITING_PER_RUN; call++) {
      const message = { tool: "app__write", arguments: write.argumentsFor(answers.length), waitSeconds: 600 };
      answers.push(post("/api/v1/calls", token, message));
    }
    while ((await gauge("gatehouse_calls_waiting")) < answers.length) await sleep(100);
    if (answers.length % 1000 === 0) console.error(`${answers.length} calls are waiting`);
  }
  const heldPerSecond = (1000 * WAITING) / (performance.now() - began);
  const loaded = await gauge("process_resident_memory_bytes");
  const meanwhile = await measure(await legacyClient(gate("/api/mcp", "app")), echo, 1, 2);

  const stopping = performance.now();
  await servers.stopOne(target.url);
  const stopSeconds = (performance.now() - stopping) / 1000;
  const told = await Promise.allSettled(answers);
  const pending = told.filter(
    (each) => each.status === "fulfilled" && each.value.code === "APPROVAL_PENDING",
  );
  return table(
    `${WAITING} calls waiting on one replica`,
    ["", ""],
    [
      [
        "Resident memory, idle and then",
        [idle, loaded].map((bytes) => `${(bytes / 2 ** 20).toFixed(0)} MB`).join(", "),
      ],
      ["Calls held each second", heldPerSecond.toFixed(0)],
      ["An echo meanwhile, p50", `${meanwhile.p50.toFixed(1)} ms`],
      [
        'SIGTERM: callers told "pending", and the time to exit',
        `${pending.length}, ${stopSeconds.toFixed(1)} s`,
      ],
    ],
  );
}

/** From the command to a healthy gate, with the embedded database. The first start creates it. */
async function measureStart(servers: Servers): Promise<string> {
  const dataDir = await servers.folder();
  const times: number[] = [];
  for (let start = 0; start <= STARTS; start++) {
    const began = performance.now();
    const origin = await servers.gatehouseOn(dataDir);
    times.push((performance.now() - began) / 1000);
    await servers.stopOne(origin);
  }
  const [first = 0, ...warm] = times;
  return table(
    "Start",
    ["First s", `Warm s, median of ${STARTS}`],
    [[first.toFixed(1), quantile(warm, 0.5).toFixed(1)]],
  );
}
