import { parseArgs } from "node:util";
import { defaultLimits } from "@/lib/core/limits";
import { countProbes } from "./counts";
import { HEAP_CAP_MB } from "./gate";
import type { Probe } from "./probe";
import { Rig } from "./rig";
import { sizeProbes } from "./sizes";
import { timeProbes } from "./times";

const MOST_RESIDENT_MB = 1024;
/** Judged by the gate's CPU time, which a busy machine hardly changes. */
const QUICK_CPU_MS = 3000;
const CPU_MS_A_REQUEST = 15;

const { values: flags, positionals: wanted } = parseArgs({
  options: { through: { type: "string", default: "" } },
  allowPositionals: true,
});
const probes = [...sizeProbes, ...countProbes, ...timeProbes].filter(({ via }) =>
  via.includes(flags.through),
);
const names: string[] = [...new Set(probes.map(({ limit }) => limit))];
if (names.length === 0) {
  console.error(`No probe goes through "${flags.through}".`);
  process.exit(2);
}
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) {
  console.error(`No probe tries "${unknown}". Choose from: ${names.join(", ")}.`);
  process.exit(2);
}

function printRow(limit: string, via: string, figures: (string | number)[], outcome: string): void {
  const cells = figures.map((cell) =>
    typeof cell === "number" ? Math.round(cell).toLocaleString("en") : cell,
  );
  console.log(
    `${limit.padEnd(24)}${via.padEnd(22)}${cells.map((cell) => cell.padStart(12)).join("")}  ${outcome}`,
  );
}

function faultIn(probe: Probe, isOver: boolean, refusal: string | undefined): string | undefined {
  if (!isOver) return refusal && `refused: ${refusal}`;
  if (!refusal) return "it was let through";
  return refusal.includes(probe.says ?? probe.limit) ? undefined : `the limit is not named: ${refusal}`;
}

async function tryAmount(rig: Rig, probe: Probe, amount: number, limit: number): Promise<void> {
  const { gate } = rig;
  const before = await gate.usage();
  const startedAt = performance.now();
  const refusal = await probe.attempt(rig, amount, limit);
  const ms = performance.now() - startedAt;
  const { cpuMs, peakMb } = await rig.gate.usage();
  const spentMs = cpuMs - (rig.gate === gate ? before.cpuMs : 0);

  const allowedMs = QUICK_CPU_MS + (probe.countsRequests ? amount * CPU_MS_A_REQUEST : 0);
  const fault =
    faultIn(probe, amount > limit, refusal) ||
    (refusal && rig.gate === gate && spentMs > allowedMs && "the refusal was not quick") ||
    (peakMb > MOST_RESIDENT_MB && "too much memory") ||
    (!(await rig.gate.serves()) && "the gate no longer serves");
  if (fault) process.exitCode = 1;
  const outcome = fault ? `FAILED: ${fault}` : refusal ? "refused" : "works";
  printRow(probe.limit, probe.via, [amount, ms, spentMs, peakMb], outcome);
}

/** Each limit gets a new process, so that the peak is its own. */
async function tryLimit(rig: Rig, name: string): Promise<void> {
  let needsGate = true;
  for (const probe of probes.filter(({ limit }) => limit === name)) {
    const { setTo: limit = defaultLimits[probe.limit], margin = 0 } = probe;
    for (const amount of [limit - margin, limit + (margin || 1), limit * 10]) {
      if (needsGate) await rig.restartGate({ [name]: limit });
      needsGate = false;
      await tryAmount(rig, probe, amount, limit).catch((error) => {
        printRow(name, probe.via, [amount], `FAILED: ${error.message}`);
        process.exitCode = 1;
        needsGate = true;
      });
    }
  }
}

console.log(`The heap is capped at ${HEAP_CAP_MB} MB, and the process may take ${MOST_RESIDENT_MB} MB.`);
printRow("Limit", "Through", ["Amount", "ms", "CPU ms", "Peak MB"], "Outcome");
const rig = new Rig();
try {
  await rig.start();
  for (const name of wanted.length > 0 ? wanted : names) await tryLimit(rig, name);
} finally {
  await rig.stop();
}
