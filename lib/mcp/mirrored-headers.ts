import { shownOf } from "@/lib/catalog/load";
import { routingHeaders } from "@/lib/connectors/mcp/modern";
import type { Caller } from "@/lib/gate/authenticate";
import { isUsable } from "@/lib/gate/list-tools";
import type { HttpRequest } from "@/lib/http/exchange";
import { isJsonObject } from "@/lib/json/value";
import type { RpcError, RpcRequest } from "./rpc";

const HEADER_MISMATCH = -32020;
const ENCODED = /^=\?base64\?(.*)\?=$/;
const DECIMAL = /^-?\d+(\.\d+)?$/;

/** Undefined if the header is missing, or its Base64 is malformed. */
export function decodeHeader(value: string | undefined): string | undefined {
  const encoded = value?.startsWith("=?") ? ENCODED.exec(value)?.[1] : undefined;
  if (encoded === undefined) return value;
  const text = Buffer.from(encoded, "base64").toString();
  return Buffer.from(text).toString("base64") === encoded ? text : undefined;
}

/**
 * A modern client repeats the arguments that a schema marks with `x-mcp-header`. The gate judges the body alone,
 * but a proxy before it may have trusted the headers, so the two must agree.
 */
export function findParamMismatch(
  { snapshot, agent }: Caller,
  http: HttpRequest,
  { method, params }: RpcRequest,
): RpcError | undefined {
  if (method !== "tools/call" || typeof params.name !== "string") return undefined;
  const tool = snapshot.toolsByName.tool.get(params.name);
  // An error for a tool that is not granted would tell that it exists.
  const offer = tool && isUsable(tool, agent) && shownOf(tool);
  if (!offer || !isJsonObject(params.arguments)) return undefined;

  const expected = routingHeaders(method, {}, { offer, arguments: params.arguments });
  for (const name in expected) {
    if (!isSameValue(decodeHeader(http.header(name)), decodeHeader(expected[name]))) {
      return {
        code: HEADER_MISMATCH,
        message: `The ${name} header is missing or differs from its argument.`,
      };
    }
  }
  return undefined;
}

function isSameValue(sent: string | undefined, expected: string | undefined): boolean {
  return sent === expected || (DECIMAL.test(sent ?? "") && String(Number(sent)) === expected);
}
