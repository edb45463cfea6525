import { actorOfApiToken, isApiToken } from "@/lib/auth/api-tokens";
import { scopeOf } from "@/lib/auth/scopes";
import type { Context } from "@/lib/context";
import { type Actor, adminTokenActor } from "@/lib/core/actor";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { authenticate, type Caller } from "@/lib/gate/authenticate";
import { type Endpoint, type HttpReply, type HttpRequest, jsonReply } from "./exchange";
import { checkHostAndOrigin } from "./origin";

type Handler<Principal> = (
  context: Context,
  request: HttpRequest,
  principal: Principal,
) => Promise<HttpReply>;

/** The one wrapper: Host, Origin, token, and errors in one envelope. */
function endpoint<Principal>(
  identify: (context: Context, request: HttpRequest) => Principal | Promise<Principal>,
  handler: Handler<Principal>,
): Endpoint {
  return async (context, request) => {
    try {
      checkHostAndOrigin(context.site, request.header("host"), request.header("origin"));
      return await handler(context, request, await identify(context, request));
    } catch (error) {
      return errorReply(context, error);
    }
  };
}

export function openEndpoint(handler: Handler<undefined>): Endpoint {
  return endpoint(() => undefined, handler);
}

/** For an agent's token or a run token. */
export function agentEndpoint(handler: Handler<Caller>): Endpoint {
  return endpoint(
    (context, request) => authenticate(context, bearerToken(request)),
    (context, request, caller) => {
      if (context.telemetry.spans) caller.traceparent = request.header("traceparent");
      return handler(context, request, caller);
    },
  );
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

/** Any error but ours may quote a payload, so the caller learns only that there was one. */
export function errorReply(context: Context, error: unknown): HttpReply {
  if (!isGatehouseError(error)) {
    context.log.error("A request", error);
    return errorReply(
      context,
      new GatehouseError("INTERNAL_ERROR", "The request failed. The server's log says where."),
    );
  }
  const { code, message, httpStatus } = error;
  return jsonReply({ error: { code, message } }, httpStatus, EXTRA_HEADERS[httpStatus]);
}
