import { parseArgs } from "node:util";
import { ensureDependencies } from "./build/dependencies.mjs";
import { ensurePrismaClient } from "./build/prisma-client.mjs";
import { ensureBuilt } from "./build/product.mjs";
import { ensureMariaDb } from "./mariadb.mjs";
import { run, step } from "./run.mjs";

const { values: options, positionals: wanted } = parseArgs({
  options: { thorough: { type: "boolean" } },
  allowPositionals: true,
});

if (options.thorough) process.env.GATEHOUSE_THOROUGH_TESTS = "1";

/** Cheapest first. `npm test -- NAME...` runs only those named. */
const CHECKS = {
  lint: () => run("biome", ["check", "--error-on-warnings", "."]),
  types: () => run("tsc", []),
  imports: () => run("tsx", ["scripts/imports/check.ts"]),
  drift: () => run("tsx", ["scripts/database/check-drift.ts"]),
  unit() {
    ensureMariaDb();
    run("vitest", ["run"]);
  },
  async e2e() {
    // Imported late, because it needs the installed packages.
    const { ensureChromium } = await import("./chromium.mjs");
    ensureChromium();
    await ensureBuilt();
    run("playwright", ["test"]);
  },
  async soak() {
    await ensureBuilt();
    run("tsx", ["soak/run.ts", ...(options.thorough ? [] : ["--short"])]);
  },
  fuzz: () => run("tsx", ["soak/fuzz/run.ts"]),
  limits: () => run("tsx", ["soak/limits/run.ts"]),
};

/** They judge time and memory, so they run only by name or with `--thorough`. */
const THOROUGH_ONLY = ["fuzz", "limits"];

const unknown = wanted.find((name) => !Object.hasOwn(CHECKS, name));
if (unknown) {
  console.error(`There is no check "${unknown}". Choose from: ${Object.keys(CHECKS).join(", ")}.`);
  process.exit(2);
}

ensureDependencies({ development: true });
await ensurePrismaClient();
for (const [name, check] of Object.entries(CHECKS)) {
  const isDue = wanted.length > 0 ? wanted.includes(name) : options.thorough || !THOROUGH_ONLY.includes(name);
  if (!isDue) continue;
  step(`Checking: ${name}`);
  await check();
}
step("All checks passed");
