import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import mysql from "mysql2/promise";
import { findMariaDb, HOW_TO_INSTALL } from "../scripts/mariadb.mjs";
import { freePort } from "./free-port";

export type MariaDb = Awaited<ReturnType<typeof startMariaDb>>;

/** The shell holds a pipe from this process, so the server goes however this process ends. */
const WATCHDOG = '"$@" </dev/null & server=$!; read _; kill -9 $server; wait $server';

/** A real, empty MariaDB on a loopback port, whose files go when it stops. It needs no test runner. */
export async function startMariaDb(serverFlags: string[] = []) {
  const programs = findMariaDb();
  if (!programs) throw new Error(HOW_TO_INSTALL);

  const folder = await mkdtemp(join(tmpdir(), "gatehouse-mariadb-"));
  const [log, setup] = [join(folder, "log"), join(folder, "setup.sql")];
  const flags = [
    "--no-defaults",
    `--datadir=${join(folder, "data")}`,
    "--skip-name-resolve",
    "--innodb-log-file-size=8M",
    "--innodb-flush-log-at-trx-commit=0",
    "--debug-no-sync",
    ...(process.getuid?.() === 0 ? ["--user=root"] : []),
  ];
  await promisify(execFile)(programs.installer, [...flags, "--skip-test-db"]);

  const password = randomBytes(12).toString("hex");
  await writeFile(setup, `GRANT ALL ON *.* TO admin@'%' IDENTIFIED BY '${password}' WITH GRANT OPTION;\n`);
  const port = await freePort();
  const command = [
    programs.server,
    ...flags,
    "--bind-address=127.0.0.1",
    `--port=${port}`,
    `--socket=${join(folder, "socket")}`,
    `--init-file=${setup}`,
    `--log-error=${log}`,
    "--character-set-server=utf8mb4",
    ...serverFlags,
  ];
  const watchdog = spawn("sh", ["-c", WATCHDOG, "sh", ...command], { stdio: ["pipe", "ignore", "ignore"] });
  const exited = once(watchdog, "exit");
  async function stop() {
    watchdog.stdin.end();
    await exited;
    await rm(folder, { recursive: true, force: true });
  }

  const url = `mysql://admin:${password}@127.0.0.1:${port}/`;
  const admin = await connectWhenReady(url).catch(async (cause) => {
    const logged = await readFile(log, "utf8").catch(() => "");
    await stop();
    throw new Error(`MariaDB did not start.\n${logged}`, { cause });
  });
  admin.on("error", () => {});

  return {
    /** For a user with every right, and no database. */
    url,
    stop,
    /** The URL of a new, empty database. */
    async createDatabase(): Promise<string> {
      const name = `test_${randomBytes(8).toString("hex")}`;
      await admin.query(`CREATE DATABASE ${name}`);
      return url + name;
    },
  };
}

async function connectWhenReady(url: string) {
  const deadline = Date.now() + 60_000;
  while (true) {
    try {
      return await mysql.createConnection(url);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
