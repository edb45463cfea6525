import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import { isJsonError, parseJson } from "@/lib/json/parse";
import type { Json } from "@/lib/json/value";
import type { HttpRequest } from "./exchange";

// Fatal, because a replaced byte would make what executes differ from what was sent.
const utf8 = new TextDecoder("utf-8", { fatal: true });

export async function readJson({ limits }: Context, request: HttpRequest): Promise<Json> {
  const bytes = await request.body(limits.requestBytes);
  if (!bytes) {
    throw new GatehouseError(
      "REQUEST_TOO_LARGE",
      `The request is over ${limits.requestBytes} bytes (limit requestBytes).`,
    );
  }

  try {
    return parseJson(utf8.decode(bytes), { maxDepth: limits.jsonDepth });
  } catch (error) {
    if (!isJsonError(error)) throw new GatehouseError("INVALID_REQUEST", "The body is not UTF-8 text.");
    const limit = error.reason === "depth" ? " (limit jsonDepth)" : "";
    throw new GatehouseError("INVALID_REQUEST", `The body cannot be read${limit}: ${error.message}`);
  }
}

export function readQuery(request: HttpRequest): Record<string, string> {
  const entries = [...request.query];
  if (entries.some(([, value]) => value.includes("\0"))) {
    throw new GatehouseError("INVALID_REQUEST", "The query holds a NUL character.");
  }
  return Object.fromEntries(entries);
}
