import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { temporaryFolder } from "@/test/temporary-folder";
import { loadMasterKey } from "./data-directory";
import { layoutOf } from "./layout";
import { startEmbeddedDatabase } from "./start";

const onLinux = process.platform === "linux";

async function start(dataDir, options = { durable: false }) {
  const database = await startEmbeddedDatabase(dataDir, options);
  let stopping: Promise<void> | undefined;
  const stop = () => (stopping ??= database.stop());
  onTestFinished(stop);
  return { ...database, stop };
}

async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

it("is durable, private and silent about values by default", async () => {
  const dataDir = temporaryFolder();
  const layout = layoutOf(dataDir);
  const key = await loadMasterKey(dataDir);
  const { url } = await start(dataDir, {});

  const settings = ["fsync", "synchronous_commit", "listen_addresses"].map((name) =>
    query(url, `SHOW ${name}`),
  );
  expect((await Promise.all(settings)).flat()).toEqual([
    { fsync: "on" },
    { synchronous_commit: "on" },
    { listen_addresses: "" },
  ]);
  await expect(query(url.replace(/:[^:]+@/, ":wrong@"), "SELECT 1")).rejects.toMatchObject({ code: "28P01" });
  for (const file of [layout.masterKey, layout.password]) expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await loadMasterKey(dataDir)).toBe(key);

  await expect(query(url, "SELECT 'a-private-value'::int")).rejects.toThrow("a-private-value");
  expect(readFileSync(layout.log, "utf8")).not.toContain("a-private-value");
});

it.runIf(process.getuid() === 0)("keeps root's master key from the database's account", async () => {
  const dataDir = temporaryFolder();
  await loadMasterKey(dataDir);
  const { url } = await start(dataDir);
  await expect(query(url, "SELECT pg_read_file('../master-key')")).rejects.toThrow("Permission denied");
});

it.runIf(onLinux)("works on a long path with spaces, quotes and other scripts", async () => {
  const dataDir = join(temporaryFolder(), `데이터 "it's" $HOME ${"x".repeat(150)}`);
  mkdirSync(dataDir);
  expect(await query((await start(dataDir)).url, "SELECT 1 AS one")).toEqual([{ one: 1 }]);
});

it("starts although the old pid file names a process that is now something else", async () => {
  const dataDir = temporaryFolder();
  const first = await start(dataDir);
  const pidFile = join(layoutOf(dataDir).cluster, "postmaster.pid");
  const stale = readFileSync(pidFile, "utf8").replace(/^\d+/, String(process.pid));
  await first.stop();
  writeFileSync(pidFile, stale);

  expect(await query((await start(dataDir)).url, "SELECT 1 AS one")).toEqual([{ one: 1 }]);
});

it("stops a server that was left running, and keeps its data", async () => {
  const dataDir = temporaryFolder();
  const orphan = await start(dataDir);
  await query(orphan.url, "CREATE TABLE kept AS SELECT 1 AS one");

  const { url } = await start(dataDir);
  await orphan.ended;
  expect(await query(url, "TABLE kept")).toEqual([{ one: 1 }]);
});

it("makes no new master key for a database that exists", async () => {
  const dataDir = temporaryFolder({ "postgres/PG_VERSION": "18" });
  await expect(loadMasterKey(dataDir)).rejects.toThrow(
    "Set GATEHOUSE_SECRET to the key that it was set up with",
  );
});
