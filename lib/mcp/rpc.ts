import { INTERNAL_ERROR, INVALID_PARAMS } from "@modelcontextprotocol/server";
import type { SourceRefusal } from "@/lib/connectors/connector";
import type { GatehouseError } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json, JsonObject } from "@/lib/json/value";

export type RequestId = string | number;

export type RpcError = SourceRefusal;

export interface RpcRequest {
  id: RequestId;
  method: string;
  params: JsonObject;
}

/** A JSON-RPC response, and the HTTP status that it takes if it is a reply's whole body. */
export interface RpcResponse {
  text: string;
  status: number;
}

export function isRequestId(id: Json | undefined): id is RequestId {
  return typeof id === "string" || Number.isSafeInteger(id);
}

export function resultResponse(id: RequestId, resultText: string): RpcResponse {
  return { text: `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${resultText}}`, status: 200 };
}

export function errorResponse(id: RequestId | null, error: RpcError, status = 200): RpcResponse {
  return { text: stringifyJson({ jsonrpc: "2.0", id, error }), status };
}

export function notificationText(method: string, params?: JsonObject): string {
  return stringifyJson({ jsonrpc: "2.0", method, params });
}

export function toRpcError({ code, message, httpStatus }: GatehouseError): RpcError {
  const isCallersFault = httpStatus === 400 || httpStatus === 404;
  return { code: isCallersFault ? INVALID_PARAMS : INTERNAL_ERROR, message: `${code}: ${message}` };
}
