import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setupFailed } from "@/lib/core/errors";
import { ACCOUNTS, handOver, spawnOptions } from "./accounts";
import { renameDurably } from "./secret-file";

export const DATABASE_USER = "gatehouse";

interface NewCluster {
  cluster: string;
  binaries: string;
  password: string;
  durable: boolean;
}

/** Runs initdb. The cluster appears under its name only once it is complete. */
export async function createCluster({ cluster, binaries, password, durable }: NewCluster): Promise<void> {
  const draftPrefix = `${cluster}.new-`;
  await removeDrafts(draftPrefix);
  const draft = await mkdtemp(draftPrefix);
  await handOver(draft, ACCOUNTS.initdb);

  const command = [
    join(binaries, "initdb"),
    `--username=${DATABASE_USER}`,
    "--pwfile=/dev/stdin",
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    ...(durable ? [] : ["--no-sync"]),
  ];
  // Node gives its child a socket, which cannot be opened as /dev/stdin. `cat` turns it into a pipe.
  const initdb = spawn("/bin/sh", ["-c", 'cat | "$@"', "sh", ...command], {
    ...spawnOptions(draft, ACCOUNTS.initdb),
    stdio: ["pipe", "ignore", "pipe"],
  });
  initdb.stdin.on("error", () => {}).end(`${password}\n`);
  const [complaint, [exitCode]] = await Promise.all([text(initdb.stderr), once(initdb, "exit")]);
  if (exitCode !== 0) throw setupFailed(`The embedded database could not be created:\n${complaint.trim()}`);
  await renameDurably(draft, cluster);
}

async function removeDrafts(prefix: string): Promise<void> {
  for (const name of await readdir(dirname(prefix))) {
    if (!name.startsWith(basename(prefix))) continue;
    // The initdb of a killed start may still be writing here. A later start can finish the job.
    await rm(join(dirname(prefix), name), { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}
