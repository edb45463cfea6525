import { createHash } from "node:crypto";
import type { Clock } from "@/lib/core/clock";
import { Reach } from "./reach";
import type { CodeSettings } from "./settings";
import { formOf, type IssuedTokens, requestTokens, type TokenAnswer } from "./token-endpoint";

/** Where and as which client people sign in to one source. It is fixed when an account is connected. */
export interface AuthorizationServer {
  issuer?: string;
  /** Whether it promises `iss` in its answers (RFC 9207). */
  namesItself: boolean;
  authorizationUrl: string;
  tokenUrl: string;
  /** Whether `tokenUrl` must stay outside private networks. */
  publicOnly: boolean;
  clientId: string;
  /** Set if Gatehouse registered itself. A configured secret is read from the settings, where it can be replaced. */
  registration?: { clientSecret?: string; clientAuth?: "basic" | "body" };
  scope?: string;
  resource?: string;
}

/** All that is kept of a connected account. */
export interface Grant extends IssuedTokens {
  server: AuthorizationServer;
}

export interface CodeRequest {
  server: AuthorizationServer;
  redirectUri: string;
  verifier: string;
}

/** The codes that say a refresh token is dead for good. Some servers have their own, which name the token. */
const GRANT_IS_DEAD = /^(invalid_(grant|scope|target|token)|access_denied)$|refresh_token/;

export function authorizationUrlOf(request: CodeRequest, auth: CodeSettings, state: string): string {
  const { authorizationUrl, clientId, scope, resource } = request.server;
  const url = new URL(authorizationUrl);
  // OpenID Connect grants this scope only together with the prompt.
  const needsConsent = scope?.split(" ").includes("offline_access") && !url.searchParams.has("prompt");
  const fields = formOf({
    response_type: "code",
    client_id: clientId,
    redirect_uri: request.redirectUri,
    code_challenge: createHash("sha256").update(request.verifier).digest("base64url"),
    code_challenge_method: "S256",
    state,
    scope,
    resource,
    audience: auth.audience,
    prompt: needsConsent ? "consent" : undefined,
  });
  for (const [name, value] of fields) url.searchParams.set(name, value);
  return url.href;
}

export function isFromIssuer({ issuer, namesItself }: AuthorizationServer, iss: string | undefined): boolean {
  return iss === undefined ? !namesItself : issuer === undefined || iss === issuer;
}

export function redeemCode(clock: Clock, auth: CodeSettings, request: CodeRequest, code: string) {
  return ask(clock, auth, request, {
    grant_type: "authorization_code",
    code,
    redirect_uri: request.redirectUri,
    code_verifier: request.verifier,
  });
}

export function refreshGrant(clock: Clock, auth: CodeSettings, grant: Grant): Promise<TokenAnswer> {
  return ask(clock, auth, grant, { grant_type: "refresh_token", refresh_token: grant.refreshToken });
}

/** A configured client that is refused can be put right in the settings, with every account intact. */
export function endsGrant({ server }: Grant, { status, error }: { status: number; error: string }): boolean {
  if (status >= 500 || status === 429) return false;
  return GRANT_IS_DEAD.test(error) || (server.registration !== undefined && error.endsWith("_client"));
}

async function ask(
  clock: Clock,
  auth: CodeSettings,
  { server, clientAuth: proven }: Pick<Grant, "server"> & Partial<Pick<Grant, "clientAuth">>,
  fields: Record<string, string | undefined>,
): Promise<TokenAnswer> {
  const { tokenUrl, clientId, resource } = server;
  const { clientSecret, clientAuth = proven } = server.registration ?? auth;
  const reach = new Reach(server.publicOnly);
  reach.admit(new URL(tokenUrl));
  return reach.travel(clock, (transport) =>
    requestTokens(
      { transport, clock },
      { tokenUrl, clientId, clientSecret, clientAuth },
      { ...fields, resource },
    ),
  );
}
