import { createParser } from "eventsource-parser";
import { onTestFinished } from "vitest";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { envelope, routingHeaders } from "@/lib/connectors/mcp/modern";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { TestGate } from "./gate";
import { type ClientOptions, connectClient } from "./mcp-clients";

/** An official client that is closed when the test ends. */
export async function connect(gate: { url: string }, token: string, options?: ClientOptions) {
  const mcp = await connectClient(gate.url, token, options);
  onTestFinished(mcp.close);
  return mcp;
}

/** Adds an MCP source and calls all its tools `write`, so that none is held. */
export async function addUnheldSource(gate: TestGate, name: string, settings: object, fields?: object) {
  const sourceId = await gate.addSource(name, { kind: "mcp", ...settings }, fields);
  const rows = await gate.context.db.tool.findMany({ where: { sourceId, kind: "tool" } });
  const tools = rows.map(({ name }) => ({ name, effect: "write" }));
  await gate.change((change) => classifyTools(change, { sourceId, tools }));
  return sourceId;
}

export async function startRun(gate: TestGate, token: string): Promise<string> {
  return (await gate.request("/api/v1/runs", { token, body: { subject: "someone" } })).body.token;
}

/** Speaks the protocol by hand, for what the official clients hide or cannot say. Numbers stay exact. */
export function wire(gate: { url: string }, token: string, sessionHeaders = {}) {
  async function send(body, { headers, ...init } = {}) {
    const response = await fetch(`${gate.url}/api/mcp`, {
      method: body === undefined ? "GET" : "POST",
      headers: {
        authorization: `Bearer ${token}`,
        accept: "application/json, text/event-stream",
        ...sessionHeaders,
        ...headers,
      },
      body: typeof body === "object" ? stringifyJson(body) : body,
      ...init,
    });
    return readReply(response);
  }
  const post = (message, init?) => send({ jsonrpc: "2.0", ...message }, init);

  return {
    headers: sessionHeaders,
    send,
    post,
    call: (name, args = {}, { id = 1, _meta, ...init } = {}) =>
      post({ id, method: "tools/call", params: { name, arguments: args, _meta } }, init),
    cancel: (requestId = 1) => post({ method: "notifications/cancelled", params: { requestId } }),
    modern: (method, params = {}, { headers, ...init } = {}) =>
      post(
        {
          id: 1,
          method,
          params: { ...params, _meta: { ...envelope({ elicitation: {} }), ...params._meta } },
        },
        { headers: { ...routingHeaders(method, params), ...headers }, ...init },
      ),
  };
}

/** Like `wire`, within a new legacy session. */
export async function openSession(gate: { url: string }, token: string, protocolVersion = "2025-11-25") {
  const params = {
    protocolVersion,
    capabilities: { elicitation: {} },
    clientInfo: { name: "wire", version: "1" },
  };
  const { headers } = await wire(gate, token).post({ id: 0, method: "initialize", params });
  return wire(gate, token, { "mcp-session-id": headers.get("mcp-session-id") });
}

/** `messages` and `comments` fill as a stream goes on. `last` resolves when the reply ends. */
function readReply(response: Response) {
  const isStream = response.headers.get("content-type") === "text/event-stream";
  const reply = { status: response.status, headers: response.headers, isStream, messages: [], comments: [] };
  const parser = createParser({
    onEvent({ data, id }) {
      if (id) reply.lastEventId = id;
      if (data) reply.messages.push(parseJson(data));
    },
    onComment: (comment) => reply.comments.push(comment),
  });

  async function read() {
    if (isStream)
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) parser.feed(text);
    else reply.messages.push(parseJson((await response.text()) || "null"));
    return reply.messages.at(-1);
  }
  return Object.assign(reply, { last: read().catch(() => "broke off") });
}

export const responseTo = async (sending) => (await sending).last;
