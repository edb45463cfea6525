import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  type FetchLike,
  registerClient,
} from "@modelcontextprotocol/client";
import type { Clock } from "@/lib/core/clock";
import { isLoopback } from "@/lib/core/loopback";
import { isSourceError, SourceError } from "../connector";
import { JSON_TYPE } from "../http/media-types";
import { requestTo, type Transport } from "../http/transport";
import type { AuthorizationServer } from "./grant";
import { Reach } from "./reach";
import { type CodeSettings, resourceOf } from "./settings";
import { MAX_ANSWER_BYTES } from "./token-endpoint";

const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}';

/** One run of requests that each go where the last one pointed. */
interface Trail {
  fetch: FetchLike;

  /** Refuses an address that must not be followed. */
  check(address: string | URL): string;
}

interface Resource {
  resource: string;
  issuers: string[];
  scope?: string;
}

/** Undefined if the settings leave it to be discovered. */
export function configuredServer(
  auth: CodeSettings,
  mcpUrl: string | undefined,
): AuthorizationServer | undefined {
  const { issuer, authorizationUrl, tokenUrl, clientId, scopes } = auth;
  if (!authorizationUrl || !tokenUrl || !clientId) return undefined;
  const request = { scope: scopes?.join(" "), resource: mcpUrl && resourceOf(mcpUrl) };
  return { issuer, namesItself: false, authorizationUrl, tokenUrl, publicOnly: false, clientId, ...request };
}

/** Finds an MCP server's authorization server, and registers there if need be. Rejects with a `SourceError`. */
export async function discoverServer(
  clock: Clock,
  auth: CodeSettings,
  { url, redirectUri }: { url: string; redirectUri: string },
): Promise<AuthorizationServer> {
  const sourceReach = new Reach();
  const found = await follow(clock, url, sourceReach, (trail) => describeResource(trail, url));
  const issuer = auth.issuer ?? found.issuers[0] ?? new URL(url).origin;
  // An issuer that an admin has named starts a trail of its own.
  const reach = auth.issuer ? new Reach() : sourceReach;

  return follow(clock, auth.issuer ?? url, reach, async (trail) => {
    const metadata = await describeIssuer(trail, issuer);
    const server = {
      issuer: metadata.issuer,
      namesItself: Reflect.get(metadata, "authorization_response_iss_parameter_supported") === true,
      authorizationUrl: trail.check(metadata.authorization_endpoint),
      tokenUrl: trail.check(metadata.token_endpoint),
      scope: auth.scopes?.join(" ") ?? withOfflineAccess(found.scope, metadata),
      resource: found.resource,
    };
    const client = auth.clientId
      ? { clientId: auth.clientId }
      : await register(trail, metadata, { redirectUri, scope: server.scope });
    return { ...server, ...client, publicOnly: reach.publicOnly };
  });
}

function follow<Result>(clock: Clock, start: string, reach: Reach, work: (trail: Trail) => Promise<Result>) {
  const protocols = ["https:", new URL(start).protocol];
  function check(address: string | URL): string {
    const url = URL.parse(String(address));
    if (!url || !protocols.includes(url.protocol))
      throw unusable("An address that was discovered is not https.");
    reach.admit(url);
    return url.href;
  }
  return reach.travel(clock, (transport) => work({ fetch: fetchOver(transport, check), check }));
}

/** RFC 9728. A server without such metadata is its own authorization server, as those of early 2025 are. */
async function describeResource({ fetch, check }: Trail, url: string): Promise<Resource> {
  const resource = resourceOf(url);
  const headers = { "content-type": JSON_TYPE, accept: `${JSON_TYPE}, text/event-stream` };
  const challenge = extractWWWAuthenticateParams(await fetch(url, { method: "POST", headers, body: PING }));
  const resourceMetadataUrl = challenge.resourceMetadataUrl && check(challenge.resourceMetadataUrl);

  const metadata = await discoverOAuthProtectedResourceMetadata(
    resource,
    { resourceMetadataUrl },
    fetch,
  ).catch((error) =>
    resourceMetadataUrl || isSourceError(error)
      ? explain("The source's OAuth metadata cannot be read.")(error)
      : undefined,
  );
  if (!metadata) return { resource, issuers: [], scope: challenge.scope };
  if (!checkResourceAllowed({ requestedResource: resource, configuredResource: metadata.resource }))
    throw unusable("The source's OAuth metadata describes another server than the one at its URL.");
  return {
    resource: metadata.resource,
    issuers: metadata.authorization_servers ?? [],
    scope: challenge.scope ?? metadata.scopes_supported?.join(" "),
  };
}

/** RFC 8414, or OpenID Connect's discovery. */
async function describeIssuer({ fetch, check }: Trail, issuer: string): Promise<AuthorizationServerMetadata> {
  check(issuer);
  const metadata = await discoverAuthorizationServerMetadata(issuer, { fetchFn: fetch }).catch(
    explain("The authorization server's metadata cannot be read, or names another issuer."),
  );
  if (!metadata) throw unusable("No OAuth metadata was found. Set auth.authorizationUrl and auth.tokenUrl.");
  if (!metadata.code_challenge_methods_supported?.includes("S256"))
    throw unusable("The authorization server does not offer PKCE with S256.");
  return metadata;
}

/** Without this scope, an OpenID provider gives no refresh token. */
function withOfflineAccess(scope: string | undefined, metadata: AuthorizationServerMetadata) {
  if (!scope || !metadata.scopes_supported?.includes("offline_access")) return scope;
  return [...new Set([...scope.split(" "), "offline_access"])].join(" ");
}

/** RFC 7591. */
async function register(
  { fetch }: Trail,
  metadata: AuthorizationServerMetadata,
  { redirectUri, scope }: { redirectUri: string; scope: string | undefined },
): Promise<Pick<AuthorizationServer, "clientId" | "registration">> {
  const offered = metadata.token_endpoint_auth_methods_supported;
  const method = ["client_secret_basic", "client_secret_post", "none"].find((name) =>
    offered?.includes(name),
  );
  const client = await registerClient(metadata.issuer, {
    metadata,
    scope,
    fetchFn: fetch,
    clientMetadata: {
      client_name: "Gatehouse",
      // An OpenID provider may refuse a web application a loopback address.
      application_type: isLoopback(new URL(redirectUri).hostname) ? "native" : "web",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: method,
    },
  }).catch(explain("Gatehouse could not register itself. Register it by hand, and set auth.clientId."));

  const granted = client.token_endpoint_auth_method ?? method;
  const clientSecret = granted === "none" ? undefined : client.client_secret;
  const clientAuth = granted === "client_secret_post" ? "body" : "basic";
  return { clientId: client.client_id, registration: { clientSecret, clientAuth } };
}

/** Bounded in time and size. It follows no redirect. */
function fetchOver(transport: Transport, check: Trail["check"]): FetchLike {
  return async (address, { method = "GET", headers, body } = {}) => {
    const request = requestTo(check(address), Object.fromEntries(new Headers(headers)));
    const answer = await transport.fetch(
      { ...request, method, body: body ? String(body) : undefined },
      { maxBytes: MAX_ANSWER_BYTES },
    );
    const kept = ["content-type", "location", "www-authenticate"].flatMap((name) =>
      [answer.headers[name] ?? []].flat().map((value): [string, string] => [name, value]),
    );
    return new Response(answer.body.toString() || null, { status: answer.status, headers: kept });
  };
}

/** The library's own messages quote what the server said. */
function explain(message: string) {
  return (error: unknown): never => {
    throw isSourceError(error) ? error : unusable(message);
  };
}

function unusable(message: string): SourceError {
  return new SourceError("SOURCE_MISBEHAVED", message);
}
