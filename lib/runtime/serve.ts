import { createServer, type RequestListener, type Server } from "node:http";
import { deleteCall, getCall, getTools, postCall, postRun } from "@/lib/api/calls";
import { postClientCall, postClientResult, postClientTools } from "@/lib/api/client-calls";
import { getHealth } from "@/lib/api/health";
import { getJwks } from "@/lib/api/jwks";
import { getMetrics } from "@/lib/api/metrics";
import { postSlackInteraction } from "@/lib/api/slack";
import { postToolRequest } from "@/lib/api/tool-requests";
import { MCP_PATH, RESOURCE_METADATA_PATH } from "@/lib/auth/mcp-resource";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { FORM_TOO_LARGE } from "@/lib/core/errors";
import { postClaudeCodeHook, postCodexHook, postGeminiHook } from "@/lib/hooks/endpoint";
import { hookPath } from "@/lib/hooks/wire";
import { errorReply } from "@/lib/http/endpoint";
import type { Endpoint } from "@/lib/http/exchange";
import { NodeRequest, sendReply } from "@/lib/http/node";
import { checkHostAndOrigin } from "@/lib/http/origin";
import { LLM_ROUTE, llmEndpoint } from "@/lib/llm/endpoint";
import { deleteMcp, getMcp, postMcp } from "@/lib/mcp/endpoint";
import {
  getResourceMetadata,
  getServerMetadata,
  postRegistration,
  postRevocation,
  postToken,
} from "@/lib/oauth/endpoints";
import { SERVER_METADATA_PATH } from "@/lib/oauth/metadata";
import { SLACK_CLICKS_PATH } from "@/lib/outreach/paths";
import { JWKS_PATH } from "@/lib/receipts/format";
import { isFormTooLarge } from "./form-size";
import { prepareForConsole } from "./hand-over";
import { answerUnrouted } from "./unrouted";

/** Next's router costs several times as much as a whole call, so what agents use is also mounted here. */
const agentRoutes = new Map<string, Endpoint>([
  ["GET /api/health", getHealth],
  ["GET /api/metrics", getMetrics],
  [`GET ${JWKS_PATH}`, getJwks],
  ["POST /api/mcp", postMcp],
  ["GET /api/mcp", getMcp],
  ["DELETE /api/mcp", deleteMcp],
  [`GET ${RESOURCE_METADATA_PATH}`, getResourceMetadata],
  [`GET ${RESOURCE_METADATA_PATH}${MCP_PATH}`, getResourceMetadata],
  [`GET ${SERVER_METADATA_PATH}`, getServerMetadata],
  ["POST /api/oauth/register", postRegistration],
  ["POST /api/oauth/token", postToken],
  ["POST /api/oauth/revoke", postRevocation],
  ["POST /api/v1/calls", postCall],
  ["POST /api/v1/client-tools", postClientTools],
  ["POST /api/v1/client-calls", postClientCall],
  ["POST /api/v1/client-results", postClientResult],
  ["POST /api/v1/runs", postRun],
  ["POST /api/v1/tool-requests", postToolRequest],
  ["GET /api/v1/tools", getTools],
  [`POST ${hookPath("claude-code")}`, postClaudeCodeHook],
  [`POST ${hookPath("codex")}`, postCodexHook],
  [`POST ${hookPath("gemini")}`, postGeminiHook],
  // Slack waits only three seconds, and Next loads a route on its first use.
  [`POST ${SLACK_CLICKS_PATH}`, postSlackInteraction],
]);

const ONE_CALL = /^(?:GET|DELETE) \/api\/v1\/calls\/(?<id>\w+)$/;

/** Longer than the idle limit of common clients and proxies, so that they close first and lose no request. */
const KEEP_ALIVE = 125 * SECOND;

function findEndpoint(method: string, path: string): [Endpoint?, Record<string, string>?] {
  const route = `${method} ${path}`;
  const fixed = agentRoutes.get(route);
  if (fixed) return [fixed];
  const call = ONE_CALL.exec(route)?.groups;
  if (call) return [method === "GET" ? getCall : deleteCall, call];
  const model = LLM_ROUTE.exec(path)?.groups;
  return model ? [llmEndpoint, model] : [];
}

/** Serves the agent-facing routes itself, and hands every other request to `fallback`. */
export function createGateServer(context: Context, fallback: RequestListener): Server {
  return createServer({ keepAliveTimeout: KEEP_ALIVE }, async (incoming, response) => {
    const { method = "GET", url = "" } = incoming;
    const [path = ""] = url.split("?", 1);
    const [endpoint, params] = findEndpoint(method, path);
    if (endpoint) {
      const reply = await endpoint(context, new NodeRequest(incoming, response, params));
      // A load balancer would send its next request down the same connection, and have it refused.
      if (context.stopping.aborted) response.shouldKeepAlive = false;
      return sendReply(response, reply);
    }

    try {
      checkHostAndOrigin(context.site, incoming.headers.host, incoming.headers.origin);
      if (await isFormTooLarge(context, incoming)) {
        // Next hands a plain text on to the form as its error.
        return void response.writeHead(413, { "content-type": "text/plain" }).end(FORM_TOO_LARGE);
      }
    } catch (error) {
      return sendReply(response, errorReply(context, error));
    }
    const refusal = answerUnrouted(context, method, path);
    if (refusal) return sendReply(response, refusal);

    prepareForConsole(context.site, incoming, response);
    fallback(incoming, response);
  });
}
