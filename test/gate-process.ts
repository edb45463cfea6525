import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { onTestFinished } from "vitest";
import { packageRoot } from "@/lib/core/package-root";
import { bundleOptions } from "@/scripts/build/bundle.mjs";
import { ADMIN_TOKEN, MASTER_KEY } from "./gate";

const MAIN = join(import.meta.dirname, "gate-process-main.ts");

/** Bundles what `startGateProcess` runs, for a test that starts many. */
export async function buildGateProgram(): Promise<string> {
  // Within the project, so that the bundle finds its packages.
  const program = join(packageRoot(), `dist/gate-${randomUUID()}.js`);
  await build({ ...bundleOptions(program), entryPoints: [MAIN] });
  onTestFinished(() => rm(program));
  return program;
}

/** A replica in a process of its own, which a test can kill. It serves the agent-facing routes, and `POST /decide`. */
export async function startGateProcess(databaseUrl: string, program?: string) {
  const options = JSON.stringify({ databaseUrl, secret: MASTER_KEY, adminToken: ADMIN_TOKEN });
  const child = fork(program ?? MAIN, [options], { execArgv: program ? [] : ["--import", "tsx"] });
  const exited = once(child, "exit");

  async function kill() {
    child.kill("SIGKILL");
    await exited;
  }
  onTestFinished(kill);

  const [port] = await once(child, "message");
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    kill,
    /** Resolves with the exit code and the signal. */
    exited,
    /**
     * Has the process send itself SIGKILL when it next commits a record of this kind, or at `source.answered`.
     * Of several processes, only the one that gets to delete the file `bait` dies. Without a trap, it is safe again.
     */
    async dieAt(trap?: { moment: string; bait: string }) {
      child.send({ trap });
      await Promise.race([once(child, "message"), exited]);
    },
    async call(token: string, tool: string, args: object = {}, { waitSeconds, headers } = {}) {
      const response = await fetch(`${url}/api/v1/calls`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}`, ...headers },
        body: JSON.stringify({ tool, arguments: args, waitSeconds }),
      });
      return response.json();
    },
  };
}
