import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import mysql from "mysql2/promise";
import pg from "pg";
import { Pool } from "undici";
import { startThrowawayDatabase } from "@/lib/db/embedded/throwaway";
import { startMariaDb } from "@/test/mariadb";
import { type Client, inFreshRuns } from "./clients";
import type { Comparison } from "./compare";
import { nameOfCustomer } from "./customers";
import type { Servers } from "./servers";
import { customerIds, lookup } from "./workloads";

/** One kind of source that holds the same customers, and the two ways to read one's name from it. */
interface Backend {
  settings: { kind: string } & Record<string, unknown>;
  direct(id: number): Promise<string>;
  call(id: number): [tool: string, args: object];
  nameIn(text: string): string;
}

const CALLS_PER_RUN = 50_000;
const CREATE_CUSTOMERS = "CREATE TABLE customers (id int PRIMARY KEY, name text)";
const INSERT_CUSTOMERS = `INSERT INTO customers VALUES ${customerIds.map((id) => `(${id}, '${nameOfCustomer(id)}')`)}`;

/** As an agent writes it: different text each time, so that nothing parsed before can be reused. */
let queries = 0;
const selectCustomer = (id: number) =>
  `SELECT id, name FROM customers WHERE id = ${id} AND id < ${1e6 + queries++}`;

const overSql = {
  call: (id: number): [string, object] => ["query", { sql: selectCustomer(id) }],
  nameIn: (text: string) => JSON.parse(text).rows[0].name,
};

/** A read through each connector, beside the same request made directly. */
export async function connectorComparisons(servers: Servers): Promise<Comparison[]> {
  const backends = [
    ...(await apis(servers)),
    await postgres(servers),
    await mariaDb(servers),
    await files(servers),
  ];
  const sources = backends.map(({ settings }) => [settings.kind, { ...settings, zone: "internal" }]);
  const gate = await servers.gatehouse({ sources: Object.fromEntries(sources) });

  return Promise.all(
    backends.map(async ({ settings: { kind }, direct, call, nameIn }) => {
      const client = inFreshRuns(gate("/api/mcp", kind), CALLS_PER_RUN);
      const directly: Client = (_tool, args) => direct(idIn(args));
      const gated: Client = async (_tool, args) => nameIn((await client(...call(idIn(args)))) ?? "");
      const rows = [
        { name: "direct", client: directly },
        { name: "Gatehouse, MCP 2025", client: gated, masks: true },
      ];
      return { title: `A read from a source of kind ${kind}`, workload: lookup, peer: "direct", rows };
    }),
  );
}

const idIn = (args: object) => Number((args as { message: string }).message);

async function apis(servers: Servers): Promise<Backend[]> {
  const url = await servers.upstream();
  const pool = new Pool(url);
  const nameIn = (text: string) => JSON.parse(text).name;
  const shared = {
    nameIn,
    direct: async (id: number) =>
      nameIn(await (await pool.request({ method: "GET", path: `/customers/${id}` })).body.text()),
    call: (id: number): [string, object] => ["getCustomer", { id }],
  };

  const parameters = [{ name: "id", in: "path", required: true, schema: { type: "integer" } }];
  const paths = { "/customers/{id}": { get: { operationId: "getCustomer", parameters, responses: {} } } };
  const document = JSON.stringify({ openapi: "3.1.0", info: { title: "Customers", version: "1" }, paths });
  const schema = { properties: { id: { type: "integer" } } };
  return [
    {
      ...shared,
      settings: { kind: "openapi", url, document, auth: { type: "bearer", token: servers.token } },
    },
    { ...shared, settings: { kind: "http", name: "getCustomer", url: `${url}/customers/{id}`, schema } },
  ];
}

async function postgres(servers: Servers): Promise<Backend> {
  const { url, stop } = await startThrowawayDatabase();
  const pool = new pg.Pool({ connectionString: url }).on("error", () => {});
  servers.onStop(() => pool.end().then(stop));
  await pool.query(`${CREATE_CUSTOMERS}; ${INSERT_CUSTOMERS}; ANALYZE customers`);
  return {
    ...overSql,
    settings: { kind: "postgres", url },
    direct: async (id) => (await pool.query(selectCustomer(id))).rows[0].name,
  };
}

async function mariaDb(servers: Servers): Promise<Backend> {
  const server = await startMariaDb();
  const url = await server.createDatabase();
  const pool = mysql.createPool(url);
  servers.onStop(() => pool.end().then(server.stop));
  await pool.query(CREATE_CUSTOMERS);
  await pool.query(INSERT_CUSTOMERS);
  return {
    ...overSql,
    settings: { kind: "mysql", url },
    direct: async (id) => (await pool.query<mysql.RowDataPacket[]>(selectCustomer(id)))[0][0]?.name,
  };
}

async function files(servers: Servers): Promise<Backend> {
  const root = await servers.folder();
  for (const id of customerIds) await writeFile(join(root, `${id}.txt`), `Name: ${nameOfCustomer(id)}`);
  const nameIn = (text: string) => text.replace("Name: ", "");
  return {
    settings: { kind: "files", root },
    direct: async (id) => nameIn(await readFile(join(root, `${id}.txt`), "utf8")),
    call: (id) => ["read", { path: `${id}.txt` }],
    nameIn,
  };
}
