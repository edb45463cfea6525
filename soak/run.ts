import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Context } from "@/lib/context";
import { openContext } from "@/lib/runtime/context";
import { findBreaches } from "./breaches";
import { Cluster } from "./cluster";
import { gatherEvidence, verifyChains } from "./evidence";
import { faults } from "./faults";
import { pick } from "./jobs";
import { Load } from "./load";
import { MemoryWatch } from "./memory";
import { REHEARSAL_BUDGET, rehearsals } from "./rehearsal";

const { values: flags } = parseArgs({
  options: { short: { type: "boolean" }, calls: { type: "string" }, seed: { type: "string", default: "1" } },
});
const calls = Number(flags.calls ?? (flags.short ? 1500 : 200_000));
const seed = Number(flags.seed);
if (!(calls >= 1000) || !Number.isInteger(seed)) {
  console.error("Usage: npm run soak -- [--short] [--calls N, from 1000] [--seed N]");
  process.exit(2);
}

const CALL_SECONDS = 5;
const CALLS_TO_A_ROUND = 40_000;
const budget = Math.round(calls / 50);
/** The longest outlasts a call's time limit. */
const durationsMs = flags.short ? [600] : [500, 1500, 3000, (CALL_SECONDS + 1) * 1000];
const limitMs = 300_000 + 10 * calls;

function configFor({ tokens }: Cluster, url: string) {
  const tools = [
    "outside__post",
    ...["read", "large", "customer", "write", "pay", "drop"].map((name) => `inside__${name}`),
  ];
  const payments = (agent: string, limit: number) => ({
    name: `payments-of-${agent}`,
    agents: [agent],
    tools: ["inside__pay"],
    budget: { limit, per: "24h" },
  });
  return {
    sources: {
      inside: { kind: "mcp", zone: "internal", url },
      outside: { kind: "mcp", zone: "external", url },
    },
    agents: { worker: { token: tokens.worker, tools }, rehearser: { token: tokens.rehearser, tools } },
    rules: [payments("worker", budget), payments("rehearser", REHEARSAL_BUDGET)],
    limits: { callSeconds: CALL_SECONDS, pendingApprovalsPerRun: 5000 },
  };
}

/** Every fault in each round, in an order that the seed decides, spread evenly over the calls. */
async function injectFaults(cluster: Cluster, load: Load, memory: MemoryWatch): Promise<void> {
  const rounds = Math.ceil(calls / CALLS_TO_A_ROUND);
  const gap = calls / (rounds * Object.keys(faults).length + 1);
  async function awaitCalls(least: number) {
    while (load.answered < least)
      await sleep(flags.short ? 50 : 250).then(() => memory.sample(load.answered));
  }

  let count = 0;
  for (let round = 0; round < rounds; round++) {
    for (const left = Object.entries(faults); left.length > 0; ) {
      await awaitCalls(Math.max(++count * gap, load.answered + gap / 2));
      const fault = pick(left, seed, `fault ${count}`);
      left.splice(left.indexOf(fault), 1);
      const [name, inject] = fault;
      console.log(`${load.answered.toLocaleString("en").padStart(9)} calls: ${name}`);
      const victim = pick(cluster.replicas.slice(1), seed, `victim ${count}`);
      await inject({ cluster, victim, lastsMs: pick(durationsMs, seed, `duration ${count}`) });
    }
  }
  await Promise.all(cluster.replicas.map((replica) => replica.ready()));
  await awaitCalls(Math.max(calls, load.answered + gap));
}

/** Tells whether every promise held. */
async function soak(cluster: Cluster, context: Context): Promise<boolean> {
  for (const [promise, rehearse] of Object.entries(rehearsals)) {
    await rehearse(cluster, context);
    console.log(`✓ ${promise}`);
  }

  const load = new Load(cluster, seed);
  const memory = new MemoryWatch(cluster);
  load.start();
  await injectFaults(cluster, load, memory);
  await load.stop();

  const told: Record<string, number> = {};
  for (const { answer: { status } = { status: "no answer" } } of load.sent)
    told[status] = (told[status] ?? 0) + 1;
  console.log(`\n${load.sent.length.toLocaleString("en")} calls with seed ${seed}:`, told);

  const breaches = findBreaches({ sent: load.sent, budget, ...(await gatherEvidence(cluster, context)) });
  const { records, chains, faults: broken } = await verifyChains(context);
  const findings = Object.entries({
    ...breaches,
    [`faults in ${records} records of ${chains} chains`]: broken,
  });
  for (const [name, cases] of findings) {
    console.log(`${cases.length === 0 ? "✓" : "✗"} ${cases.length} ${name}`);
    for (const example of cases.slice(0, 3)) console.log(`    ${JSON.stringify(example)}`);
  }

  // A short run ends while the heap is still warming up.
  const { text, isFlat } = flags.short ? { text: "", isFlat: true } : memory.summary();
  if (text) console.log(`${isFlat ? "✓" : "✗"} ${text}`);
  return isFlat && findings.every(([, cases]) => cases.length === 0);
}

const cluster = new Cluster(await mkdtemp(join(tmpdir(), "gatehouse-soak-")));
const givingUp = new Promise<never>((_, reject) => {
  setTimeout(() => reject(new Error(`The soak did not end within ${limitMs / 1000} s.`)), limitMs);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => reject(new Error("Interrupted.")));
});

async function startAndSoak(): Promise<boolean> {
  await cluster.start((upstreamUrl) => configFor(cluster, upstreamUrl));
  const { databaseUrl, secret, nginx } = cluster;
  const log = { info() {}, error() {} };
  return soak(
    cluster,
    await openContext({ databaseUrl, secret, log, site: { url: nginx.url, host: "127.0.0.1" } }),
  );
}

const hasPassed = await Promise.race([startAndSoak(), givingUp]).catch((error) => console.error(error));
await cluster.stop();
if (hasPassed) await rm(cluster.folder, { recursive: true, force: true });
else console.error(`The soak failed. Its logs and database are in ${cluster.folder}`);
process.exit(hasPassed ? 0 : 1);
