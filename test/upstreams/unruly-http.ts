import type { IncomingMessage, ServerResponse } from "node:http";
import { untilTestEnds } from "./harness";
import { readMessage, sendJson, serveOnLoopback } from "./http";

type Received = Awaited<ReturnType<typeof readMessage>> & { request: IncomingMessage };

/** Returns a result to have it sent as JSON, or nothing after writing to the response itself. */
type Script = Record<string, (received: Received, response: ServerResponse) => unknown>;

const LEGACY: Script = {
  initialize(_, response) {
    response.setHeader("mcp-session-id", "one");
    return { protocolVersion: "2025-06-18", capabilities: { tools: {} } };
  },
};

const MODERN: Script = {
  "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} } }),
};

/** A hand-made HTTP server that shakes hands, then does as a test's script says for each MCP or HTTP method. */
export async function startUnrulyServer(script: Script, era: "legacy" | "modern" = "legacy") {
  const steps = { ...(era === "legacy" ? LEGACY : MODERN), ...script };
  const received: Received[] = [];
  const server = await untilTestEnds(
    serveOnLoopback(async (request, response) => {
      const message: Received = { ...(await readMessage(request)), request };
      const { id, method = request.method } = message;
      received.push(message);
      const step = steps[method];
      if (!step) return response.writeHead(id === undefined && request.method === "POST" ? 202 : 405).end();
      const result = step(message, response);
      if (result && result !== response) sendJson(response, { id, result });
    }),
  );
  return { ...server, received: (method: string) => received.filter((message) => message.method === method) };
}
