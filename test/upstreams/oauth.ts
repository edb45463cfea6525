import { generateKeyPairSync } from "node:crypto";
import { request as forward } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { tool } from "../tools";
import { serveOnLoopback } from "./http";
import { startScriptedUpstream } from "./scripted";

export const OAUTH_CLIENT = { clientId: "gatehouse", clientSecret: "the secret of the source's client" };
export const TOKEN_SECONDS = 600;

const LOGIN_PAGE = `<!doctype html><title>Provider</title>
  <form><label>Login <input name="login"></label><button>Log in</button></form>`;

const signingKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

/** A real authorization server. It insists on PKCE, and ends a grant whose refresh token is used twice. */
async function startAuthorizationServer(redirectUris: string[]) {
  /** `aroundTokens` runs for each request for tokens. Their answer leaves when it ends. */
  const state = { isDown: false, refreshes: 0, issued: [], aroundTokens: (issue) => issue() };
  const server = await serveOnLoopback(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, server.origin);
    if (state.isDown) return response.writeHead(503).end();
    if (!pathname.startsWith("/interaction/")) return serveProvider(request, response);
    const accountId = searchParams.get("login");
    if (!accountId) return response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_PAGE);

    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    if (params.resource) grant.addResourceScope(params.resource, "notes");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });

  const lifetimes = ["Grant", "Interaction", "RefreshToken", "Session", "AccessToken", "ClientCredentials"];
  const provider = new Provider(server.origin, {
    clients: [
      {
        client_id: OAUTH_CLIENT.clientId,
        client_secret: OAUTH_CLIENT.clientSecret,
        grant_types: ["authorization_code", "refresh_token", "client_credentials"],
        redirect_uris: redirectUris,
      },
    ],
    jwks: { keys: [signingKey] },
    cookies: { keys: ["the cookie key of the test"] },
    scopes: ["offline_access", "notes"],
    pkce: { required: () => true },
    rotateRefreshToken: true,
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    ttl: Object.fromEntries(lifetimes.map((kind) => [kind, TOKEN_SECONDS])),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      clientCredentials: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_, audience) => ({ audience, scope: "notes" }) },
    },
    renderError: (context, out) => void Object.assign(context, { body: out }),
  });
  provider.on("grant.success", ({ oidc, body }) => {
    if (oidc.params.grant_type === "refresh_token") state.refreshes++;
    state.issued.push(...[body.access_token, body.refresh_token].filter(Boolean));
  });
  provider.use(({ path }, next) => (path === "/token" ? state.aroundTokens(next) : next()));
  const serveProvider = provider.callback();
  return Object.assign(state, { provider, issuer: server.origin, stop: server.stop });
}

/**
 * An MCP server at `/mcp` and an API at `/api`, both behind that authorization server. Every answer names the
 * account that asked, and echoes its token.
 */
export async function startProtectedUpstream(redirectUris = ["http://127.0.0.1/unused"]) {
  const authority = await startAuthorizationServer(redirectUris);
  const { AccessToken, ClientCredentials, Grant } = authority.provider;
  const tools = [tool("get", "read"), tool("put", "write"), tool("drop", "destructive")];
  const mcp = await startScriptedUpstream({ tools });
  const seen = [];
  const refusedTokens = new Set<string>();

  const server = await serveOnLoopback(async (request, response) => {
    const { url, method, headers } = request;
    const json = (value) =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (url === "/metadata")
      return json({
        resource: server.url,
        authorization_servers: [authority.issuer],
        scopes_supported: ["notes"],
      });

    const message = JSON.parse((await text(request).catch(() => "")) || "{}");
    const token = headers.authorization?.replace("Bearer ", "") ?? "none";
    const found = (await AccessToken.find(token)) ?? (await ClientCredentials.find(token));
    const account = found?.accountId ?? found?.clientId;
    const isCall = url !== "/mcp" || message.method === "tools/call";
    seen.push({ headers, message, account, token, grantId: found?.grantId, isCall });

    if (!found || refusedTokens.has(token) || (url === "/mcp" && found.aud !== server.url)) {
      const challenge = `Bearer resource_metadata="${server.origin}/metadata"`;
      return response.writeHead(401, { "www-authenticate": challenge }).end();
    }
    if (url !== "/mcp") return json({ account, echo: token });

    if (isCall) message.params.arguments = { account, echo: token };
    const { "content-length": _, ...passed } = headers;
    const onward = forward(mcp.url, { method, headers: passed }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => {}).pipe(response);
    });
    onward.on("error", () => response.destroy()).end(method === "POST" ? JSON.stringify(message) : undefined);
  });
  const calls = () => seen.filter(({ isCall }) => isCall);

  return {
    url: server.url,
    origin: server.origin,
    authority,
    seen,
    calls,
    refuseLastToken: () => refusedTokens.add(calls().at(-1).token),
    revokeLastGrant: async () => (await Grant.find(calls().at(-1).grantId)).destroy(),
    stop: () => Promise.all([server.stop(), mcp.stop(), authority.stop()]),
  };
}

/** Does what a browser would at the authorization server. Returns the address that it is sent back to. */
export async function logInAt(authorizationUrl: string, login: string): Promise<URL> {
  const cookies = new Map<string, string>();
  let url = new URL(authorizationUrl);
  const { origin } = url;
  while (url.origin === origin) {
    if (url.pathname.startsWith("/interaction/")) url.searchParams.set("login", login);
    const response = await fetch(url, {
      redirect: "manual",
      headers: { cookie: [...cookies.values()].join("; ") },
    });
    for (const [pair] of response.headers.getSetCookie().map((cookie) => cookie.split(";")))
      cookies.set(pair.split("=")[0], pair);
    const body = await response.text();
    if (!response.headers.has("location")) throw new Error(`The authorization server answered: ${body}`);
    url = new URL(response.headers.get("location"), url);
  }
  return url;
}
