import { spawn } from "node:child_process";
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setupFailed } from "@/lib/core/errors";
import { ACCOUNTS, spawnOptions } from "./accounts";

const SETTINGS = {
  listen_addresses: "",
  unix_socket_directories: ".",
  max_connections: "200",
  timezone: "UTC",
  // Failed statements can quote their values, so they stay out of the log.
  log_min_messages: "log",
  log_min_error_statement: "panic",
  log_error_verbosity: "terse",
  log_checkpoints: "off",
};

/** Becomes the server, and leaves a watcher that stops it when our pipe closes, as it does however we end. */
const WATCHED = 'exec 3<&0; ( (read -r _ <&3; kill -INT $$) >/dev/null 2>&1 & ); exec "$@" </dev/null 3<&-';

/** The workers of a killed server need a moment to notice, and block a new one until then. */
const OLD_WORKERS = "pre-existing shared memory block";
const LAUNCH_ATTEMPTS = 100;

interface Launch {
  cluster: string;
  binaries: string;
  logFile: string;
  durable: boolean;
}

export interface Postmaster {
  /** Settles when the server has ended, for whatever reason. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

/** Resolves once the server accepts connections, which after a crash includes its recovery. */
export async function startPostmaster(launch: Launch): Promise<Postmaster> {
  for (let attempt = 1; ; attempt++) {
    const postmaster = await tryLaunch(launch);
    if (postmaster) return postmaster;
    const log = await readFile(launch.logFile, "utf8");
    if (!log.includes(OLD_WORKERS) || attempt === LAUNCH_ATTEMPTS) {
      throw setupFailed(`The embedded database did not start:\n${log.trim()}`);
    }
    await sleep(200);
  }
}

async function tryLaunch({ cluster, binaries, logFile, durable }: Launch): Promise<Postmaster | undefined> {
  const settings = Object.entries({ ...SETTINGS, fsync: durable ? "on" : "off" });
  const command = [join(binaries, "postgres"), ...settings.map(([name, value]) => `--${name}=${value}`)];
  const log = await open(logFile, "w", 0o600);
  const child = spawn("/bin/sh", ["-c", WATCHED, "sh", ...command], {
    ...spawnOptions(cluster, ACCOUNTS.server),
    stdio: ["pipe", log.fd, log.fd],
  });
  const ended = new Promise<void>((resolve, reject) => child.on("exit", () => resolve()).on("error", reject));
  const hasEnded = ended.then(() => true);
  await Promise.race([log.close(), hasEnded]);

  while (!(await isReady(cluster))) {
    if (await Promise.race([hasEnded, sleep(15, false)])) return undefined;
  }
  return {
    ended,
    stop() {
      child.kill("SIGINT");
      return ended;
    },
  };
}

/** PostgreSQL reports its state on the eighth line of its pid file. */
async function isReady(cluster: string): Promise<boolean> {
  const pidFile = await readFile(join(cluster, "postmaster.pid"), "utf8").catch(() => "");
  return pidFile.split("\n")[7]?.trim() === "ready";
}
