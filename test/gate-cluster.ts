import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import { onTestFinished } from "vitest";
import { buildGateProgram, startGateProcess } from "./gate-process";
import { temporaryFolder } from "./temporary-folder";

/** Two gate processes on one database, and a client that tries the other when one fails it. */
export async function startGateCluster(databaseUrl: string) {
  const program = await buildGateProgram();
  const start = () => startGateProcess(databaseUrl, program);
  const replicas = await Promise.all([start(), start()]);
  const bait = join(temporaryFolder(), "bait");
  const dispatcher = new Agent();
  onTestFinished(() => dispatcher.destroy());

  /** Sends until a replica answers, as a client does that cannot know whether its request arrived. */
  async function send(firstChoice: number, method: string, path: string, { token, headers, body } = {}) {
    const init = { method, dispatcher, headers: { authorization: `Bearer ${token}`, ...headers } };
    for (let attempt = 0; !dispatcher.destroyed; attempt++) {
      const { url } = replicas[(firstChoice + attempt) % replicas.length];
      try {
        const response = await request(url + path, { ...init, body: JSON.stringify(body) });
        const reply = await response.body.json();
        if (response.statusCode < 500) return reply;
      } catch {}
      if (attempt > 0) await sleep(50);
    }
    throw new Error("The test has ended");
  }

  /** Resolves once the trap is set. `crash` resolves with the signal when its victim has been replaced. */
  async function setTrap(moment: string) {
    await writeFile(bait, "");
    await Promise.all(replicas.map((replica) => replica.dieAt({ moment, bait })));
    return { crash: replaceVictim() };
  }

  async function replaceVictim() {
    const exits = replicas.map(async ({ exited }, position) => ({ position, signal: (await exited)[1] }));
    const { position, signal } = await Promise.race(exits);
    await replicas[1 - position].dieAt(undefined);
    replicas[position] = await start();
    return signal;
  }

  return { send, setTrap };
}
