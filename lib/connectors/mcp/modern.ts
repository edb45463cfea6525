import { isExactNumber, isJsonObject, type Json, type JsonObject, objectOr } from "@/lib/json/value";
import type { SourceCall } from "../connector";
import { HEADER_NAME } from "../header-name";

export const MODERN_VERSION = "2026-07-28";
export const PROTOCOL_META = "io.modelcontextprotocol/";
export const CLIENT_INFO = { name: "gatehouse", version: "1" };

/** What every request of the 2026 era says about its sender, in `_meta`. */
export function envelope(capabilities: JsonObject = {}): JsonObject {
  return {
    "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
    "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
}

/** The headers in which the 2026 era repeats parts of a request's body, for proxies to route by. */
export function routingHeaders(
  method: string,
  params: JsonObject,
  call?: Pick<SourceCall, "offer" | "arguments">,
): Record<string, string> {
  const headers: Record<string, string> = { "mcp-protocol-version": MODERN_VERSION, "mcp-method": method };
  const name = params.name ?? params.uri ?? params.taskId;
  if (typeof name === "string") headers["mcp-name"] = toHeaderValue(name);
  if (call?.offer.kind === "tool")
    addParamHeaders(headers, call.offer.definition.inputSchema, call.arguments);
  return headers;
}

function addParamHeaders(headers: Record<string, string>, schema: Json | undefined, args: JsonObject): void {
  const properties = objectOr(objectOr(schema).properties);
  for (const [key, value] of Object.entries(args)) {
    const property = objectOr(properties[key]);
    const name = property["x-mcp-header"];
    if (isJsonObject(value)) {
      addParamHeaders(headers, property, value);
    } else if (typeof name === "string" && HEADER_NAME.test(name) && isScalar(value)) {
      headers[`mcp-param-${name.toLowerCase()}`] = toHeaderValue(String(value));
    }
  }
}

function isScalar(value: Json): boolean {
  return typeof value !== "object" || isExactNumber(value);
}

function toHeaderValue(text: string): string {
  const isPlain = /^[\x20-\x7e]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
