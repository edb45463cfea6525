import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { JsonObject } from "@/lib/json/value";
import { openEventStream, readMessage, sendEvent, sendJson, serveOnLoopback } from "./http";

export interface ScriptedTool {
  definition: JsonObject;
  /**
   * Returns an MCP tool result, or a string as short for one text block. What it throws becomes a JSON-RPC
   * error, with the `code` and `data` that it carries. `signal` aborts when the call is cancelled.
   */
  run(args: JsonObject, context: { signal: AbortSignal; params: JsonObject }): unknown;
}

export interface ScriptedUpstream {
  url: string;
  port: number;
  /** Every `tools/call` received, in order. */
  calls: { name: string; arguments: JsonObject }[];
  /** With `notify: false` the change is silent. */
  setTools(tools: ScriptedTool[], options?: { notify?: boolean }): void;
  /** From now on, sessions opened so far are answered with 404. */
  expireSessions(): void;
  stop(): Promise<void>;
}

/** A 2025-era Streamable HTTP server with sessions, in this process, whose tools a test writes. */
export async function startScriptedUpstream(options: {
  tools: ScriptedTool[];
  port?: number;
}): Promise<ScriptedUpstream> {
  let { tools } = options;
  const calls: ScriptedUpstream["calls"] = [];
  const sessions = new Map<unknown, Map<unknown, AbortController>>();
  const listeners = new Set<ServerResponse>();

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const { id, method, params } = await readMessage(request);
    if (method === "initialize") return sendJson(response, { id, result: openSession(response) });

    const sessionId = request.headers["mcp-session-id"];
    const running = sessions.get(sessionId);
    if (!running) return response.writeHead(sessionId ? 404 : 400).end();

    if (request.method === "GET") {
      listeners.add(response.on("close", () => listeners.delete(response)));
      return openEventStream(response);
    }
    if (request.method === "DELETE") sessions.delete(sessionId);
    if (method === "notifications/cancelled") running.get(params.requestId)?.abort();
    if (id === undefined) return response.writeHead(202).end();

    if (method === "tools/list") {
      return sendJson(response, { id, result: { tools: tools.map((tool) => tool.definition) } });
    }
    if (method !== "tools/call") {
      return sendJson(response, { id, error: { code: -32601, message: "Method not found" } });
    }
    const cancellation = new AbortController();
    running.set(id, cancellation);
    sendJson(response, { id, ...(await callTool(params, cancellation.signal)) });
    running.delete(id);
  }

  function openSession(response: ServerResponse) {
    const sessionId = randomUUID();
    sessions.set(sessionId, new Map());
    response.setHeader("mcp-session-id", sessionId);
    return {
      protocolVersion: "2025-11-25",
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: "scripted", version: "1.0.0" },
    };
  }

  async function callTool(params, signal: AbortSignal) {
    const { name, arguments: args } = params;
    calls.push({ name, arguments: args });
    const tool = tools.find(({ definition }) => definition.name === name);
    if (!tool) return { error: { code: -32602, message: `Unknown tool: ${name}` } };
    try {
      const result = (await tool.run(args, { signal, params })) ?? { content: [] };
      return { result: typeof result === "string" ? { content: [{ type: "text", text: result }] } : result };
    } catch (thrown) {
      const { code, message, data } = thrown as { code?: unknown; message: string; data?: unknown };
      return { error: { code: typeof code === "number" ? code : -32603, message, data } };
    }
  }

  const { url, port, stop } = await serveOnLoopback(handle, options.port);
  return {
    url,
    port,
    calls,
    setTools(next, { notify = true } = {}) {
      tools = next;
      if (!notify) return;
      for (const listener of listeners) sendEvent(listener, { method: "notifications/tools/list_changed" });
    },
    expireSessions: () => sessions.clear(),
    stop,
  };
}
