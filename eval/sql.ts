import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import mysql from "mysql2/promise";
import pg from "pg";
import { loadConfig } from "@/lib/config/load";
import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { migrate } from "@/lib/db/migrate";
import { createGateServer } from "@/lib/runtime/serve";
import { startRuntime } from "@/lib/runtime/start";
import { startMariaDb } from "@/test/mariadb";
import { CLIENT_KINDS, connectClient, type McpClient } from "@/test/mcp-clients";
import { addChinook, ask } from "./chinook";
import type { Evaluator, Report } from "./report";
import { addSqlFacts } from "./sql-facts";

const BIG_ROWS = 5_000_000;
const FLAT_MEGABYTES = 50;

type Defer = (cleanUp: () => unknown) => void;

/** Queries Chinook and two large tables through a running gate, with the official MCP clients. */
export const evaluateSql: Evaluator = async (folder) => {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await evaluate(folder, (cleanUp) => cleanUps.unshift(cleanUp));
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
};

async function evaluate(folder: string, defer: Defer): Promise<Report> {
  console.log("  Loading Chinook, and five million rows into PostgreSQL and MariaDB…");
  const [postgres, mariaDbUrl] = await Promise.all([loadPostgres(folder, defer), loadMariaDb(defer)]);
  const connect = await startGate(defer, {
    postgres: { kind: "postgres", zone: "internal", url: postgres.url, maxRows: 10_000 },
    mariadb: { kind: "mysql", zone: "internal", url: mariaDbUrl, maxRows: 10_000 },
  });
  const report: Report = { table: {}, notes: [], targets: [] };
  await addSqlFacts(report, folder, postgres.direct);

  for (const kind of CLIENT_KINDS) await addChinook(report, kind, await connect(kind), postgres.direct);
  for (const source of ["postgres", "mariadb"]) {
    const { megabytes, wasCut } = await readBigTable(await connect("modern"), source);
    report.table[`${BIG_ROWS} rows, ${source}`] = { "memory growth, MB": megabytes };
    report.targets.push({
      target: `reading the large table in ${source} is cut, and takes under ${FLAT_MEGABYTES} MB`,
      met: wasCut && megabytes < FLAT_MEGABYTES,
    });
  }
  return report;
}

async function loadPostgres(folder: string, defer: Defer) {
  const { url, stop } = await startThrowawayDatabase();
  defer(stop);
  // Every value stays the server's own text, so that the comparison shares no decoding with the product.
  const direct = new pg.Client({ connectionString: url, types: { getTypeParser: () => String } });
  await direct.connect();
  defer(() => direct.end());
  await direct.query(new TextDecoder().decode(await readFile(path.join(folder, "chinook-postgres.sql"))));
  await direct.query(`CREATE SCHEMA bulk; CREATE UNLOGGED TABLE bulk.big AS
    SELECT generate_series(1, ${BIG_ROWS}) AS id, repeat('x', 40) AS filler`);
  return { url, direct };
}

async function loadMariaDb(defer: Defer): Promise<string> {
  const { url, stop } = await startMariaDb();
  defer(stop);
  const direct = await mysql.createConnection({ uri: url, multipleStatements: true });
  await direct.query(`CREATE DATABASE bulk; USE bulk; CREATE TABLE big ENGINE = MyISAM AS
    SELECT seq AS id, repeat('x', 40) AS filler FROM seq_1_to_${BIG_ROWS}`);
  await direct.end();
  return `${url}bulk`;
}

async function startGate(defer: Defer, sources: object) {
  const database = await startThrowawayDatabase();
  defer(database.stop);
  await migrate(database.url);
  const [secret, token] = [randomBytes(32).toString("hex"), randomBytes(32).toString("hex")];
  const site = { url: "http://127.0.0.1", host: "127.0.0.1" };
  const config = await configOf(
    { sources, agents: { analyst: { token, tools: ["postgres__*", "mariadb__*"] } } },
    defer,
  );
  const context = await startRuntime({ databaseUrl: database.url, secret, site, config });
  defer(() => context.stop());
  const server = createGateServer(context, (_request, response) => void response.writeHead(404).end());
  await once(server.listen(0, site.host), "listening");
  defer(() => server.close().closeAllConnections());
  site.url = `http://${site.host}:${(server.address() as AddressInfo).port}`;
  await waitUntilHealthy(site.url);

  return async (kind: (typeof CLIENT_KINDS)[number]) => {
    const client = await connectClient(site.url, token, { kind });
    defer(client.close);
    return client;
  };
}

async function configOf(content: object, defer: Defer) {
  const folder = await mkdtemp(path.join(tmpdir(), "gatehouse-eval-"));
  defer(() => rm(folder, { recursive: true }));
  const file = path.join(folder, "gatehouse.json");
  await writeFile(file, JSON.stringify(content));
  return loadConfig(file, {});
}

async function waitUntilHealthy(url: string): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!(await fetch(`${url}/api/health`)).ok) {
    if (Date.now() > deadline) throw new Error("The gate did not become healthy.");
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** The growth is that of this whole process, which holds both the gate and the client. */
async function readBigTable(client: McpClient, source: string) {
  // The first statement loads a parser, whatever the size of the table.
  await ask(client, `${source}__query`, { sql: "SELECT 1" });
  const before = process.memoryUsage.rss();
  let peak = before;
  const sample = () => {
    peak = Math.max(peak, process.memoryUsage.rss());
  };
  const sampler = setInterval(sample, 2);
  let wasCut = true;
  for (const sql of ["SELECT * FROM bulk.big", `SELECT * FROM bulk.big LIMIT ${BIG_ROWS}`]) {
    const { truncated } = await ask<{ truncated: boolean }>(client, `${source}__query`, { sql });
    wasCut &&= truncated === true;
    sample();
  }
  clearInterval(sampler);
  return { megabytes: Math.round((peak - before) / 1e6), wasCut };
}
