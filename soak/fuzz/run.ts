import { parseArgs } from "node:util";
import { findFaults, findGrowth } from "./fuzz";
import { targets } from "./targets/all";

const { values: flags, positionals: wanted } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    inputs: { type: "string", default: "3000" },
    size: { type: "string", default: "8000" },
    patterns: { type: "string", default: "60" },
  },
  allowPositionals: true,
});

function wholeNumber(flag: keyof typeof flags): number {
  if (/^\d+$/.test(flags[flag])) return Number(flags[flag]);
  console.error(`--${flag} takes a whole number.`);
  process.exit(2);
}

const [seed, inputs, patterns] = [wholeNumber("seed"), wholeNumber("inputs"), wholeNumber("patterns")];
const size = wholeNumber("size");
const names = targets.map(({ name }) => name);
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no target "${unknown}". Choose from: ${names.join(", ")}.`);
  process.exit(2);
}

console.log(`Seed ${seed}: ${inputs} inputs and ${patterns} growing patterns for each target.`);
for (const target of targets) {
  if (wanted.length > 0 && !wanted.includes(target.name)) continue;
  process.stdout.write(target.name.padEnd(20));
  const startedAt = performance.now();
  const faults = [
    ...(await findFaults(target, { seed, numRuns: inputs })),
    ...(await findGrowth(target, { seed, numRuns: patterns }, size)),
  ];
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  console.log(`${faults.length === 0 ? "ok" : "FAILED"} in ${seconds} s`);
  for (const [fault, input] of faults) console.log(`  ${fault}\n    ${JSON.stringify(input)}`);
  if (faults.length > 0) process.exitCode = 1;
}
