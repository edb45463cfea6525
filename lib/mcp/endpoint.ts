import { INVALID_REQUEST, PARSE_ERROR, SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/server";
import type { Context } from "@/lib/context";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import type { Caller } from "@/lib/gate/authenticate";
import { readJson } from "@/lib/http/body";
import { mcpEndpoint } from "@/lib/http/endpoint";
import { type HttpReply, type HttpRequest, jsonTextReply } from "@/lib/http/exchange";
import type { Json } from "@/lib/json/value";
import { objectOr } from "@/lib/json/value";
import { openChangeStream } from "./changes";
import { type Client, modernClient } from "./client";
import { acceptsEvents } from "./event-stream";
import { Exchange } from "./exchange";
import { chooseLogLevel, initialize } from "./handshake";
import { isServed, serve } from "./methods";
import { findParamMismatch } from "./mirrored-headers";
import { takeNotice } from "./notices";
import { ACCEPTED, HttpOutlet } from "./outlet";
import { eraOf, toRequest } from "./recognise";
import { errorResponse, type RequestId, type RpcRequest } from "./rpc";
import { serveWithSdk } from "./sdk";
import { SESSIONLESS_CLIENT } from "./sessions";

const MAX_BATCH_SIZE = 100;

/** The status is what makes a client begin a new session. */
const NO_SUCH_SESSION = refusal(404, -32001, "There is no such session for this token. Initialize again.");

const USAGE = "Send messages by POST. GET opens an event stream, and sessions need no ending.";
const NOT_ALLOWED = jsonTextReply(errorResponse(null, { code: -32000, message: USAGE }).text, 405, {
  allow: "GET, POST",
});

export const postMcp = mcpEndpoint(async (context, http, caller) => {
  let body: Json;
  try {
    body = await readJson(context, http);
  } catch (error) {
    if (!isGatehouseError(error) || error.code !== "INVALID_REQUEST") throw error;
    return refusal(400, PARSE_ERROR, error.message);
  }

  const request = toRequest(body);
  const { traceparent } = objectOr(request?.params._meta);
  if (typeof traceparent === "string") caller.traceparent = traceparent;
  const era = eraOf(http, body, request);
  if (era === "legacy") return serveLegacy(context, caller, http, body, request);
  if (!era || !request || !isServed(request.method)) return serveWithSdk(context, caller, http, body);

  const mismatch = findParamMismatch(caller, http, request);
  if (mismatch) return refusal(400, mismatch.code, mismatch.message, request.id);
  return serveOne(context, caller, modernClient(objectOr(request.params._meta)), http, request);
});

export const getMcp = mcpEndpoint(async (context, http, caller) => {
  const version = http.header("mcp-protocol-version");
  if (!acceptsEvents(http) || !isLegacyVersion(version)) return NOT_ALLOWED;
  if (context.stopping.aborted)
    throw new GatehouseError("GATE_UNAVAILABLE", "The gate is stopping. Try again.");
  const client = findClient(context, caller, http);
  return client ? openChangeStream(context, caller, client, http.header("last-event-id")) : NO_SUCH_SESSION;
});

/** A session is kept nowhere, so there is nothing to end. */
export const deleteMcp = mcpEndpoint(async () => NOT_ALLOWED);

function serveLegacy(
  context: Context,
  caller: Caller,
  http: HttpRequest,
  body: Json,
  request: RpcRequest | undefined,
): HttpReply | Promise<HttpReply> {
  if (request?.method === "initialize") return initialize(context, caller, request);
  if (!isLegacyVersion(http.header("mcp-protocol-version"))) {
    const message = `MCP-Protocol-Version must be one of ${SUPPORTED_PROTOCOL_VERSIONS.join(", ")}.`;
    return refusal(400, INVALID_REQUEST, message, request?.id);
  }
  const client = findClient(context, caller, http);
  if (!client) return NO_SUCH_SESSION;

  if (request?.method === "logging/setLevel") return chooseLogLevel(context, caller, http, request);
  if (request) return serveOne(context, caller, client, http, request);
  return serveMessages(context, caller, client, http, Array.isArray(body) ? body : [body]);
}

function serveOne(
  context: Context,
  caller: Caller,
  client: Client,
  http: HttpRequest,
  request: RpcRequest,
): Promise<HttpReply> {
  return new Promise((begin) =>
    serve(new Exchange(context, caller, client, request, new HttpOutlet(http, begin))),
  );
}

/** Notifications, responses, and the batches of revision 2025-03-26. */
async function serveMessages(
  context: Context,
  caller: Caller,
  client: Client,
  http: HttpRequest,
  messages: Json[],
): Promise<HttpReply> {
  if (messages.length > MAX_BATCH_SIZE) {
    return refusal(400, INVALID_REQUEST, `A batch may hold at most ${MAX_BATCH_SIZE} messages.`);
  }
  const requests: RpcRequest[] = [];
  for (const message of messages) {
    const request = toRequest(message);
    if (request) requests.push(request);
    else await takeNotice(context, { runId: caller.run.id, session: client.session }, objectOr(message));
  }
  if (requests.length === 0) return ACCEPTED;

  return new Promise((begin) => {
    const outlet = new HttpOutlet(http, begin, requests.length);
    for (const request of requests) serve(new Exchange(context, caller, client, request, outlet));
  });
}

function isLegacyVersion(version: string | undefined): boolean {
  return version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version);
}

function findClient({ mcp }: Context, caller: Caller, http: HttpRequest): Client | undefined {
  const sessionId = http.header("mcp-session-id");
  return sessionId ? mcp.sessions.find(caller.run.id, sessionId) : SESSIONLESS_CLIENT;
}

function refusal(status: number, code: number, message: string, id: RequestId | null = null): HttpReply {
  return jsonTextReply(errorResponse(id, { code, message }).text, status);
}
