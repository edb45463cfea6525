import { randomUUID } from "node:crypto";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { serveOnLoopback } from "./http";
import { createSdkServer } from "./sdk-server.mjs";

/** The official SDK's stateless handler, which serves both eras. */
export function startModernServer() {
  const state = {};
  const announceChange = () => handler.notify.toolsChanged();
  const handler = createMcpHandler(({ era }) => createSdkServer({ era, state, announceChange }));
  return serveOnLoopback(toNodeHandler(handler));
}

/** The 1.x SDK's Streamable HTTP transport, with sessions. */
export async function startSessionServer() {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  const server = await serveOnLoopback(async (request, response) => {
    const sessionId = request.headers["mcp-session-id"];
    if (sessionId && !sessions.has(sessionId)) return response.writeHead(404).end();
    await (sessions.get(sessionId) ?? (await openSession())).handleRequest(request, response);
  });

  async function openSession() {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await createSdkServer({ era: "legacy", state: {} }).connect(transport);
    return transport;
  }
  return { ...server, sessions };
}

/** The 1.x SDK's legacy SSE transport. */
export function startSseServer() {
  const sessions = new Map<string, SSEServerTransport>();
  return serveOnLoopback(async (request, response) => {
    if (request.method === "GET") {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(`/messages?sessionId=${transport.sessionId}`, transport);
      return createSdkServer({ era: "legacy", state: {} }).connect(transport);
    }
    const transport = sessions.get(request.url ?? "");
    return transport ? transport.handlePostMessage(request, response) : response.writeHead(405).end();
  });
}
