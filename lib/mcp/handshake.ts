import {
  INVALID_PARAMS,
  LATEST_PROTOCOL_VERSION,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import type { Context } from "@/lib/context";
import type { Caller } from "@/lib/gate/authenticate";
import { type HttpReply, type HttpRequest, jsonReply } from "@/lib/http/exchange";
import { objectOr } from "@/lib/json/value";
import { severityOf } from "./client";
import { EVERY_PROCESS } from "./mail";
import { setLogLevel } from "./notices";
import type { RpcRequest } from "./rpc";
import { CAPABILITIES } from "./sdk";

/** Begins a legacy session. A client that asks for an unknown revision is offered the latest. */
export function initialize({ mcp }: Context, caller: Caller, { id, params }: RpcRequest): HttpReply {
  const protocolVersion =
    SUPPORTED_PROTOCOL_VERSIONS.find((known) => known === params.protocolVersion) ?? LATEST_PROTOCOL_VERSION;
  const sessionId = mcp.sessions.begin(caller.run.id, protocolVersion, objectOr(params.capabilities));
  const result = { protocolVersion, capabilities: CAPABILITIES, serverInfo: mcp.serverInfo };
  return jsonReply({ jsonrpc: "2.0", id, result }, 200, { "mcp-session-id": sessionId });
}

/** The level is not part of the session's id, so the running processes are told, and a new one sends every log. */
export async function chooseLogLevel(
  context: Context,
  caller: Caller,
  http: HttpRequest,
  { id, params }: RpcRequest,
): Promise<HttpReply> {
  const severity = severityOf(params.level);
  if (severity === undefined) {
    const error = { code: INVALID_PARAMS, message: "level must be a syslog level, such as info." };
    return jsonReply({ jsonrpc: "2.0", id, error });
  }
  const sessionId = http.header("mcp-session-id");
  if (sessionId) {
    const letter = { kind: "log level", runId: caller.run.id, sessionId, severity } as const;
    setLogLevel(context, letter);
    await context.mcp.mail.send(EVERY_PROCESS, letter);
  }
  return jsonReply({ jsonrpc: "2.0", id, result: {} });
}
