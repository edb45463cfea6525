import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL(".", import.meta.url)).replace(/\/$/, "");

/** A worker lives too briefly to earn back the optimising compilers' time. Node.js 20 has no lighter one for JavaScript. */
const QUICK_COMPILERS = ["--liftoff-only", ...(process.version.startsWith("v20.") ? [] : ["--no-turbofan"])];

export default defineConfig({
  resolve: { alias: { "@": root, "gatehouse/sdk": `${root}/sdk` } },
  test: {
    include: ["**/*.test.{ts,tsx}"],
    exclude: ["**/node_modules/**", ".next/**", "dist/**", "e2e/**"],
    globalSetup: "test/global-setup.ts",
    setupFiles: "test/after-each-file.ts",
    // Modules hold no state, and loading them again for each file would take a third of the run.
    isolate: false,
    // Many tests wait for a process or a database, so one more than the cores keeps them busy.
    maxWorkers: Math.min(availableParallelism() + 1, 4),
    execArgv: QUICK_COMPILERS,
    // Generous, so that a busy machine fails no test.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 10_000 } },
  },
});
