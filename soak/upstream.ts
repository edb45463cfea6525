// An MCP server that writes each call to a file before it acts, so that its account outlives a kill -9.
import { openSync, writeSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { emailOf } from "./jobs";

const [port, logFile] = process.argv.slice(2) as [string, string];
const log = openSync(logFile, "a");

const properties = { n: { type: "integer" }, text: { type: "string" }, sleepMs: { type: "integer" } };
const inputSchema = { type: "object", properties, required: ["n"] };
const READ = { readOnlyHint: true };
const WRITE = { destructiveHint: false };
const effects = {
  read: READ,
  large: READ,
  customer: READ,
  secret: READ,
  write: WRITE,
  pay: WRITE,
  post: WRITE,
  drop: {},
};
const tools = Object.entries(effects).map(([name, annotations]) => ({ name, inputSchema, annotations }));

interface Call {
  name: string;
  arguments: { n: number; sleepMs?: number };
}

async function run({ name, arguments: { n, sleepMs } }: Call): Promise<string> {
  writeSync(log, `${name} ${n}\n`);
  if (sleepMs) await sleep(sleepMs);
  if (name === "large") return "0 ".repeat(2_000_000);
  return name === "customer" ? JSON.stringify({ email: emailOf(n) }) : `${name} ${n}`;
}

async function answer(method: string, params: Call): Promise<object> {
  const serverInfo = { name: "soak", version: "1" };
  switch (method) {
    case "initialize":
      return { result: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo } };
    case "tools/list":
      return { result: { tools } };
    case "tools/call":
      return { result: { content: [{ type: "text", text: await run(params) }] } };
    default:
      return method === "ping" ? { result: {} } : { error: { code: -32601, message: "Method not found" } };
  }
}

createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  const message = await json(request).catch(() => ({}));
  const { id, method, params } = message as { id?: number; method: string; params: Call };
  if (id === undefined) return response.writeHead(202).end();
  const body = JSON.stringify({ jsonrpc: "2.0", id, ...(await answer(method, params)) });
  response.writeHead(200, { "content-type": "application/json" }).end(body);
}).listen(Number(port), "127.0.0.1");
