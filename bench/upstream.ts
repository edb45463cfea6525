// The least that an MCP server can be, so that the gateways are what is measured.
// It speaks over stdio, or over HTTP when it is given a port, where it is also a small REST API.
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { nameOfCustomer } from "./customers";
import { manyTools } from "./large-catalog";
import { answerFor } from "./workloads";

const JSON_TYPE = { "content-type": "application/json" };

const inputSchema = {
  type: "object",
  properties: { message: { type: "string", maxLength: 200 } },
  required: ["message"],
};

const tools = [
  { name: "echo", inputSchema, annotations: { readOnlyHint: true } },
  { name: "rows", inputSchema, annotations: { readOnlyHint: true } },
  { name: "write", inputSchema, annotations: { destructiveHint: false } },
];

/** Undefined for a notification. */
function reply(request: string): string | undefined {
  const { id, method, params } = JSON.parse(request);
  if (id === undefined) return undefined;
  const respond = (result: object) => JSON.stringify({ jsonrpc: "2.0", id, result });

  switch (method) {
    case "tools/call":
      return respond({ content: [{ type: "text", text: answerFor(params.name, params.arguments.message) }] });
    case "tools/list":
      return respond({ tools: process.argv.includes("--many-tools") ? manyTools : tools });
    case "ping":
      return respond({});
    case "initialize":
      return respond({
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "bench", version: "1" },
      });
    default:
      return JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } });
  }
}

const port = Number(process.argv[2]);
if (port) {
  createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    const id = /^\/customers\/(\d+)$/.exec(request.url ?? "")?.[1];
    if (id)
      return response.writeHead(200, JSON_TYPE).end(JSON.stringify({ id, name: nameOfCustomer(Number(id)) }));
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = reply(await text(request));
    response.writeHead(body ? 200 : 202, JSON_TYPE).end(body);
  }).listen(port, "127.0.0.1");
} else {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const body = reply(line);
    if (body) process.stdout.write(`${body}\n`);
  });
}
