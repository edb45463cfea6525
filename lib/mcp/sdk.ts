import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import type { HttpReply, HttpRequest } from "@/lib/http/exchange";
import { KEEP_ALIVE_EVERY } from "@/lib/http/keep-alive";
import type { Json } from "@/lib/json/value";
import { addListener, viewOf } from "./changes";
import { TASKS_CAPABILITY } from "./tasks";

/** The same for every agent, since grants may change while a client is connected. */
export const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true },
  logging: {},
};

const PROTOCOL_HEADERS = ["mcp-protocol-version", "mcp-method", "mcp-name"];

/**
 * Lets the SDK answer what reaches no source: `server/discover`, `subscriptions/listen`, and every message that
 * breaks the protocol, with the error and status that the specification gives it.
 */
export async function serveWithSdk(
  context: Context,
  caller: Caller,
  request: HttpRequest,
  body: Json,
): Promise<HttpReply> {
  const capabilities = { ...CAPABILITIES, ...TASKS_CAPABILITY };
  const createServer = () => new Server(context.mcp.serverInfo, { capabilities });
  const handler = createMcpHandler(createServer, { legacy: "reject", keepAliveMs: KEEP_ALIVE_EVERY });
  const response = await handler.fetch(toWebRequest(context, request), { parsedBody: body });
  const head = { status: response.status, headers: Object.fromEntries(response.headers) };
  if (!response.headers.get("content-type")?.includes("text/event-stream")) {
    return { ...head, body: await response.text() };
  }

  const events = Readable.fromWeb(response.body as ReadableStream);
  try {
    const removeListener = addListener(context, {
      caller,
      seen: viewOf(caller.snapshot, caller.agent),
      announce: (list) => handler.notify[`${list}Changed`](),
      end: () => void handler.close(),
    });
    return { ...head, body: events.once("close", removeListener) };
  } catch (error) {
    events.destroy();
    throw error;
  }
}

function toWebRequest({ site }: Context, request: HttpRequest): Request {
  const headers = new Headers({ "content-type": "application/json" });
  for (const name of PROTOCOL_HEADERS) {
    const value = request.header(name);
    if (value !== undefined) headers.set(name, value);
  }
  return new Request(site.url, { method: "POST", headers });
}
