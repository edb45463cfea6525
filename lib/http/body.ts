import type { Context } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";
import type { Limits } from "@/lib/core/limits";
import { isJsonError, parseJson } from "@/lib/json/parse";
import type { Json } from "@/lib/json/value";
import type { HttpRequest } from "./exchange";

// Fatal, because a replaced byte would make what executes differ from what was sent.
const utf8 = new TextDecoder("utf-8", { fatal: true });

export async function readJson(
  context: Context,
  request: HttpRequest,
  limit: keyof Limits = "requestBytes",
): Promise<Json> {
  const bytes = await request.body(context.limits[limit]);
  if (!bytes) throw tooLarge(context, limit);
  return parseBody(context, bytes);
}

export function tooLarge({ limits }: Context, limit: keyof Limits): GatehouseError {
  return new GatehouseError(
    "REQUEST_TOO_LARGE",
    `The request is over ${limits[limit]} bytes (limit ${limit}).`,
  );
}

export function parseBody({ limits }: Context, bytes: Uint8Array): Json {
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
