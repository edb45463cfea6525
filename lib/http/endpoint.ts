import { actorOfApiToken, isApiToken } from "@/lib/auth/api-tokens";
import { ACCESS_TOKEN_PREFIX } from "@/lib/auth/connection-tokens";
import { MCP_PATH, MCP_SCOPE, RESOURCE_METADATA_PATH, resourceAt } from "@/lib/auth/mcp-resource";
import { scopeOf } from "@/lib/auth/scopes";
import type { Context } from "@/lib/context";
import { type Actor, adminTokenActor } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { authenticate, authenticateConnection, type Caller } from "@/lib/gate/authenticate";
import { type Endpoint, type HttpReply, type HttpRequest, jsonReply } from "./exchange";
import { toOwnError } from "./failure";
import { checkHostAndOrigin } from "./origin";

type Handler<Principal> = (
  context: Context,
  request: HttpRequest,
  principal: Principal,
) => Promise<HttpReply>;

/** For an endpoint that speaks someone else's API. */
interface Conventions {
  tokenOf(request: HttpRequest): string;
  refuse(context: Context, error: unknown, request: HttpRequest): HttpReply;
}

/** The one wrapper: Host, Origin, token, and errors in one envelope. */
function endpoint<Principal>(
  identify: (context: Context, request: HttpRequest) => Principal | Promise<Principal>,
  handler: Handler<Principal>,
  refuse: Conventions["refuse"] = errorReply,
): Endpoint {
  return async (context, request) => {
    try {
      checkHostAndOrigin(context.site, request.header("host"), request.header("origin"));
      return await handler(context, request, await identify(context, request));
    } catch (error) {
      return refuse(context, error, request);
    }
  };
}

export function openEndpoint(handler: Handler<undefined>): Endpoint {
  return endpoint(() => undefined, handler);
}

/** For an agent's token or a run token. */
export function agentEndpoint(
  handler: Handler<Caller>,
  { tokenOf = bearerToken, refuse }: Partial<Conventions> = {},
): Endpoint {
  return endpoint((context, request) => authenticate(context, tokenOf(request)), traced(handler), refuse);
}

/** Also takes the access token of a connected client, and tells a client without one where to get it. */
export function mcpEndpoint(handler: Handler<Caller>): Endpoint {
  return endpoint(identifyMcpCaller, traced(handler), (context, error, request) => {
    const reply = errorReply(context, error);
    if (reply.status !== 401) return reply;
    const metadata = new URL(
      RESOURCE_METADATA_PATH + MCP_PATH,
      resourceAt(context.site, request.header("host")),
    );
    const fault = request.header("authorization") ? ', error="invalid_token"' : "";
    const challenge = `Bearer realm="gatehouse", scope="${MCP_SCOPE}", resource_metadata="${metadata}"${fault}`;
    return { ...reply, headers: { ...reply.headers, "www-authenticate": challenge } };
  });
}

function identifyMcpCaller(context: Context, request: HttpRequest): Promise<Caller> {
  const token = bearerToken(request);
  return token.startsWith(ACCESS_TOKEN_PREFIX)
    ? authenticateConnection(context, token)
    : authenticate(context, token);
}

function traced(handler: Handler<Caller>): Handler<Caller> {
  return (context, request, caller) => {
    if (context.telemetry.spans) caller.traceparent = request.header("traceparent");
    return handler(context, request, caller);
  };
}

/** For `GATEHOUSE_ADMIN_TOKEN`, or a person's API token with the scope that lib/auth/scopes.ts gives the route. */
export function adminEndpoint(handler: Handler<Actor>): Endpoint {
  return endpoint(identifyAdmin, handler);
}

async function identifyAdmin(context: Context, request: HttpRequest): Promise<Actor> {
  const token = bearerToken(request);
  // Both sides are keyed digests, so the time that comparing them takes tells nothing.
  if (context.keys.digest("token", token) === context.adminTokenHash) return adminTokenActor;
  if (isApiToken(token)) {
    return actorOfApiToken(
      context,
      token,
      scopeOf(`${request.method} ${request.path.replace("/api/v1", "")}`),
    );
  }

  const isAgent = await authenticate(context, token).then(Boolean, () => false);
  throw isAgent
    ? new GatehouseError("FORBIDDEN", "An agent's token cannot use the admin API.")
    : new GatehouseError(
        "UNAUTHENTICATED",
        "The admin API needs an API token, or the one in GATEHOUSE_ADMIN_TOKEN.",
      );
}

export function bearerToken(request: HttpRequest): string {
  const token = /^Bearer +(\S+) *$/i.exec(request.header("authorization") ?? "")?.[1];
  if (!token) throw new GatehouseError("UNAUTHENTICATED", "Send a token as `Authorization: Bearer TOKEN`.");
  return token;
}

const EXTRA_HEADERS: Record<number, Record<string, string>> = {
  401: { "www-authenticate": 'Bearer realm="gatehouse"' },
  429: { "retry-after": "1" },
  503: { "retry-after": "1" },
};

export function errorReply(context: Context, error: unknown): HttpReply {
  const { code, message, httpStatus } = toOwnError(context.log, "A request", error);
  return jsonReply({ error: { code, message } }, httpStatus, EXTRA_HEADERS[httpStatus]);
}
