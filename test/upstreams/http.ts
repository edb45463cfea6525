import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";

export interface LoopbackServer {
  origin: string;
  /** The MCP endpoint. */
  url: string;
  port: number;
  /** Cuts every open connection, and goes on listening. */
  cutConnections(): void;
  stop(): Promise<void>;
}

export async function serveOnLoopback(
  handle: (request: IncomingMessage, response: ServerResponse) => unknown,
  wantedPort = 0,
): Promise<LoopbackServer> {
  const server = createServer(handle).listen(wantedPort, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return {
    origin: `http://127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}/mcp`,
    port,
    cutConnections: () => server.closeAllConnections(),
    stop: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** The request's JSON-RPC message, or an empty object if it has none or was cut short. */
export async function readMessage(request: IncomingMessage) {
  const body = await text(request).catch(() => "");
  // biome-ignore lint/suspicious/noExplicitAny: fixtures reach into messages freely
  return parseJson(body || "{}", { maxDepth: 1000 }) as Record<string, any>;
}

export function sendJson(response: ServerResponse, message: object, status = 200): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(stringifyJson({ jsonrpc: "2.0", ...message }));
}

export function openEventStream(response: ServerResponse): void {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
}

export function sendEvent(response: ServerResponse, message: object): void {
  response.write(`data: ${stringifyJson({ jsonrpc: "2.0", ...message })}\n\n`);
}
