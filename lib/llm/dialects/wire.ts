import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import type { Failure } from "./dialect";
import { textOr } from "./reading";

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
};

function errorTypeOf(status: number): string {
  return ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error");
}

/** The message starts with the code, since many applications show nothing else. */
export function openAiError({ status, code, message }: Failure): JsonObject {
  return { error: { message: `${code}: ${message}`, type: errorTypeOf(status), param: null, code } };
}

export function anthropicError({ status, code, message }: Failure): JsonObject {
  return { type: "error", error: { type: errorTypeOf(status), message: `${code}: ${message}`, code } };
}

export function dataFrame(event: JsonObject): string {
  return `data: ${stringifyJson(event)}\n\n`;
}

export function namedFrame(event: JsonObject): string {
  return `event: ${textOr(event.type).replace(/[\r\n]/g, "")}\n${dataFrame(event)}`;
}
