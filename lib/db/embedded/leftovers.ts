import { readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setupFailed } from "@/lib/core/errors";
import { isListening } from "./sockets";

const POLL_MS = 50;
/** A server whose owner was killed stops by itself. It gets this many polls before it is told to. */
const GRACE_POLLS = 40;
const MOST_POLLS = 1200;

/**
 * Clears what a killed Gatehouse left in a cluster. Call it only while holding the data directory's lock.
 *
 * The pid file alone proves nothing, since its number may by now belong to any process: a server counts as
 * alive while its socket answers. PostgreSQL's own check of shared memory still stands behind this.
 */
export async function clearLeftovers(cluster: string, socketPath: string): Promise<void> {
  const pidFile = join(cluster, "postmaster.pid");
  let silentPolls = 0;
  for (let poll = 0; silentPolls < GRACE_POLLS; poll++) {
    const pid = Number.parseInt(await readFile(pidFile, "utf8").catch(() => ""), 10);
    if (!(pid > 0 && signal(pid, 0))) break;
    if (poll === MOST_POLLS) {
      throw setupFailed(`An earlier PostgreSQL (process ${pid}) still uses ${cluster} and does not stop.`);
    }
    if (!(await isListening(socketPath))) silentPolls++;
    else if (poll >= GRACE_POLLS) signal(pid, "SIGINT");
    await sleep(POLL_MS);
  }
  if (await isListening(socketPath)) {
    throw setupFailed(`A PostgreSQL that Gatehouse cannot stop still uses ${cluster}. Stop it first.`);
  }
  await rm(pidFile, { force: true });
  await rm(join(cluster, `${basename(socketPath)}.lock`), { force: true });
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
