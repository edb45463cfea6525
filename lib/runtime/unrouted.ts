import { operations } from "@/lib/api/operations";
import type { Context } from "@/lib/context";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { errorReply } from "@/lib/http/endpoint";
import type { HttpReply } from "@/lib/http/exchange";
import { SLACK_CLICKS_PATH } from "@/lib/outreach/paths";

/** Only the console's own pages call these. */
const CONSOLE_ROUTES = /^\/api\/(auth|console)\//;

const routes = [
  "GET /api/health",
  "HEAD /api/health",
  "GET /api/metrics",
  "GET /api/mcp",
  "POST /api/mcp",
  "DELETE /api/mcp",
  "POST /api/oauth/register",
  "POST /api/oauth/token",
  "POST /api/oauth/revoke",
  "GET /api/llm/{provider}/{path}",
  "POST /api/llm/{provider}/{path}",
  `POST ${SLACK_CLICKS_PATH}`,
  ...Object.values(operations).map(({ route }) => route.replace(" ", " /api/v1")),
].map((route) => {
  const [method = "", path = ""] = route.split(" ");
  return { method, pattern: new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}/?$`) };
});

/**
 * Answers a request under `/api` that no route takes. Next would send a web page or an empty body, and would
 * serve HEAD as GET, which counts a held call's result as delivered although nobody has received it.
 */
export function answerUnrouted(context: Context, method: string, path: string): HttpReply | undefined {
  if (!path.startsWith("/api/") || CONSOLE_ROUTES.test(path)) return undefined;

  const methods = routes.filter(({ pattern }) => pattern.test(path)).map((route) => route.method);
  if (methods.length === 0 || !isDecodable(path)) return errorReply(context, notFound("route"));
  if (methods.includes(method)) return undefined;

  const allow = methods.join(", ");
  const reply = errorReply(context, new GatehouseError("METHOD_NOT_ALLOWED", `This route takes ${allow}.`));
  return { ...reply, headers: { ...reply.headers, allow } };
}

function isDecodable(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}
