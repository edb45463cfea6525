import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  classifyInboundRequest,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { MODERN_VERSION } from "@/lib/connectors/mcp/modern";
import type { HttpRequest } from "@/lib/http/exchange";
import { isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import { type Era, severityOf } from "./client";
import { decodeHeader } from "./mirrored-headers";
import { isRequestId, type RpcRequest } from "./rpc";

type Headers = Pick<HttpRequest, "header">;

/** The parameter that a modern client repeats in `Mcp-Name`. */
const NAMED_BY = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ["tasks/get", "taskId"],
  ["tasks/update", "taskId"],
  ["tasks/cancel", "taskId"],
]);

/** Undefined for anything but a request. */
export function toRequest(message: Json | undefined): RpcRequest | undefined {
  if (!isJsonObject(message) || message.jsonrpc !== "2.0") return undefined;
  const { id, method, params = {} } = message;
  return isRequestId(id) && typeof method === "string" && isJsonObject(params)
    ? { id, method, params }
    : undefined;
}

/** The era whose rules a POST keeps. Undefined if it keeps neither's, and the SDK is to say why. */
export function eraOf(headers: Headers, body: Json, request: RpcRequest | undefined): Era | undefined {
  const version = headers.header("mcp-protocol-version");
  const era = (request && obviousEra(version, request)) ?? askSdk(version, body);
  if (era !== "modern") return era;
  return request && version === MODERN_VERSION && isMirrored(headers, request) ? era : undefined;
}

/** The SDK takes longer to classify a request than the adapter takes to serve it, so it sees only doubtful ones. */
function obviousEra(version: string | undefined, { params }: RpcRequest): Era | undefined {
  const meta = objectOr(params._meta);
  const claimed = meta[PROTOCOL_VERSION_META_KEY];
  if (claimed === undefined) {
    return version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version) ? "legacy" : undefined;
  }
  return claimed === MODERN_VERSION && isPlainEnvelope(meta) ? "modern" : undefined;
}

function isPlainEnvelope(meta: JsonObject): boolean {
  const { [CLIENT_INFO_META_KEY]: info, [LOG_LEVEL_META_KEY]: level } = meta;
  return (
    isJsonObject(meta[CLIENT_CAPABILITIES_META_KEY]) &&
    (info === undefined || (isJsonObject(info) && typeof info.name === "string")) &&
    (level === undefined || severityOf(level) !== undefined)
  );
}

function askSdk(version: string | undefined, body: Json): Era | undefined {
  const outcome = classifyInboundRequest({ httpMethod: "POST", protocolVersionHeader: version, body });
  return outcome.kind === "reject" ? undefined : outcome.kind;
}

function isMirrored(headers: Headers, { method, params }: RpcRequest): boolean {
  const field = NAMED_BY.get(method);
  const name = field && params[field];
  if (headers.header("mcp-method") !== method) return false;
  return typeof name !== "string" || decodeHeader(headers.header("mcp-name")) === name;
}
