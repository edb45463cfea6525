import { once } from "node:events";
import { connect as connectSocket, createServer, type Socket } from "node:net";
import mysql from "mysql2/promise";
import pg from "pg";
import { onTestFinished } from "vitest";
import { connect, sourceSettingsSchema } from "@/lib/connectors/kinds";
import { defaultLimits } from "@/lib/core/limits";
import { TestClock } from "./clock";

const kindOf = (url: string) => (url.startsWith("mysql") ? "mysql" : "postgres");

/** A database source without the gate around it. It closes when the test ends. */
export async function openSource(url: string, { limits = {}, clock = new TestClock(), ...settings } = {}) {
  const ended = [];
  const host = {
    clock,
    limits: () => ({ ...defaultLimits, ...limits }),
    onEnded: (fault) => ended.push(fault),
  };
  const connection = await connect(sourceSettingsSchema.parse({ kind: kindOf(url), url, ...settings }), host);
  onTestFinished(() => connection.close());

  const deliver = (name: string, args: object, { effect = "destructive", signal, guard } = {}) =>
    connection.call({ offer: { name }, arguments: args, effect, guard, channel: { signal } });

  /** The structured answer, an error's text, or a delivery that is no answer. */
  async function call(name: string, args: object, options?: object) {
    const delivery = await deliver(name, args, options);
    if (delivery.kind !== "answered") return delivery;
    return delivery.result.isError ? delivery.result.content[0].text : delivery.result.structuredContent;
  }

  const query = (sql: string, params?: unknown[]) => call("query", { sql, params });
  return {
    connection,
    ended,
    deliver,
    call,
    query,
    execute: (sql: string, params?: unknown[]) => call("execute", { sql, params }),
    async row(sql: string, params?: unknown[]) {
      const answer = await query(sql, params);
      if (!answer.rows) throw new Error(JSON.stringify(answer));
      return answer.rows[0];
    },
  };
}

/** Runs SQL straight on the database, and returns its rows. */
export async function connectDirectly(url: string) {
  const isMysql = kindOf(url) === "mysql";
  const client = isMysql
    ? await mysql.createConnection({ uri: url, multipleStatements: true })
    : new pg.Client(url);
  if (!isMysql) await client.connect();
  onTestFinished(() => client.end());
  return async (sql: string) => (isMysql ? (await client.query(sql))[0] : (await client.query(sql)).rows);
}

export function withParts(url: string, parts: Partial<URL>): string {
  return Object.assign(new URL(url), parts).href;
}

/** A loopback server that stops when the test ends. Returns `url`, pointed at it. */
export async function listenInPlaceOf(url: string, onSocket: (socket: Socket) => void): Promise<string> {
  const server = createServer((socket) => onSocket(socket.setNoDelay().on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return withParts(url, { hostname: "127.0.0.1", port: server.address().port, search: "" });
}

/** Relays to the database, and breaks connections at chosen moments. */
export async function startRelay(url: string) {
  const { port, searchParams } = new URL(url);
  const folder = searchParams.get("host");
  const links = new Set<{ isDead: boolean }>();
  const relay = {
    /** The connection that sends this text breaks once the server has it. */
    breakAt: undefined as string | undefined,
    isDown: false,
    /** Open connections stay silent until they are next used, as behind a firewall that forgot them. */
    forgetConnections() {
      for (const link of links) link.isDead = true;
    },
  };

  const relayUrl = await listenInPlaceOf(url, (near) => {
    if (relay.isDown) return near.destroy();
    const far = folder
      ? connectSocket(`${folder}/.s.PGSQL.${port}`)
      : connectSocket(Number(port), "127.0.0.1");
    const link = { isDead: false };
    links.add(link);
    far
      .setNoDelay()
      .on("error", () => {})
      .pipe(near);
    near.on("close", () => far.end());
    near.on("data", (chunk) => {
      if (!link.isDead) far.write(chunk);
      if (link.isDead || (relay.breakAt && chunk.includes(relay.breakAt))) near.destroy();
    });
  });
  return Object.assign(relay, { url: relayUrl });
}
