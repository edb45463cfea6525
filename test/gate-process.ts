import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ADMIN_TOKEN, MASTER_KEY } from "./gate";

/** A replica in a process of its own, which a test can kill. It serves the agent-facing routes only. */
export async function startGateProcess(databaseUrl: string) {
  const options = JSON.stringify({ databaseUrl, secret: MASTER_KEY, adminToken: ADMIN_TOKEN });
  const child = fork(join(import.meta.dirname, "gate-process-main.ts"), [options], {
    execArgv: ["--import", "tsx"],
  });
  const exited = once(child, "exit");

  async function kill() {
    child.kill("SIGKILL");
    await exited;
  }
  onTestFinished(kill);

  const [port] = await once(child, "message");
  return {
    kill,
    async call(token: string, tool: string, args: object = {}, { waitSeconds, headers } = {}) {
      const response = await fetch(`http://127.0.0.1:${port}/api/v1/calls`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}`, ...headers },
        body: JSON.stringify({ tool, arguments: args, waitSeconds }),
      });
      return response.json();
    },
  };
}
