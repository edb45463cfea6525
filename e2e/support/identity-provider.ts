import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

export const SSO_CLIENT = { clientId: "gatehouse", clientSecret: "the secret of the test's client" };

const LOGIN_PAGE = `<!doctype html><title>Provider</title>
  <form><label>Login <input name="login"></label><button>Log in</button></form>`;

/** A real OpenID provider on loopback, which insists on PKCE. `accounts` holds each login's claims. */
export async function startIdentityProvider(siteUrl: string, accounts: Record<string, object>) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: SSO_CLIENT.clientId,
        client_secret: SSO_CLIENT.clientSecret,
        redirect_uris: [`${siteUrl}/api/auth/callback/sso`],
      },
    ],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["the cookie key of the test"] },
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], profile: ["name", "groups"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    // Its own pages load fonts from the internet.
    features: { devInteractions: { enabled: false } },
    renderError: (context, out) => void Object.assign(context, { body: out }),
  });
  const serveProvider = provider.callback();

  server.on("request", async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    if (!pathname.startsWith("/interaction/")) return serveProvider(request, response);
    const accountId = searchParams.get("login");
    if (!accountId) return response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_PAGE);

    const grant = new provider.Grant({ accountId, clientId: SSO_CLIENT.clientId });
    grant.addOIDCScope("openid email profile");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });
  return { issuer, stop: () => server.close().closeAllConnections() };
}
