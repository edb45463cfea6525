import type { AuthOptions } from "next-auth";
import type { OAuthConfig } from "next-auth/providers/oauth";
import { clientOf, nextAuthOptions } from "@/lib/auth/next-auth-options";
import { viewerFromCookies } from "@/lib/auth/session-cookie";
import { findSsoSettings, type SsoSettings } from "@/lib/auth/sso-settings";
import type { Context } from "@/lib/context";
import { admit } from "./admit";
import { discoveryUrl, PROVIDER_TIMEOUT } from "./discovery";
import { type Identity, identify } from "./identity";
import { refusalPath } from "./refusals";

export const CALLBACK_PATH = "/api/auth/callback/sso";

/** next-auth's options for one request, with the identity provider if one is set. */
export async function signInOptions(context: Context, headers: Headers): Promise<AuthOptions> {
  const options = nextAuthOptions(context, headers);
  const settings = await findSsoSettings(context);
  if (!settings) return options;

  return {
    ...options,
    providers: [...options.providers, oidcProvider(settings)],
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.type !== "oauth") return true;
        try {
          const signedInAs = (await viewerFromCookies(context, (name) => headers.get(name)))?.actor.id;
          const outcome = await admit(context, settings, profile as Identity, {
            ...clientOf(headers),
            signedInAs,
          });
          if ("refusal" in outcome) return context.site.url + refusalPath(outcome.refusal);
          // next-auth goes on to write the cookie from this very object.
          user.id = outcome.sessionId;
          return true;
        } catch (error) {
          // Left to next-auth, the message would go into a URL.
          context.log.error("Single sign-on", error);
          return false;
        }
      },
    },
  };
}

function oidcProvider(settings: SsoSettings): OAuthConfig<Identity> {
  const { issuer, label, clientId, clientSecret, scopes } = settings;
  return {
    id: "sso",
    name: label,
    type: "oauth",
    wellKnown: discoveryUrl(issuer),
    clientId,
    clientSecret,
    authorization: { params: { scope: scopes.join(" ") } },
    checks: ["pkce", "state", "nonce"],
    idToken: true,
    httpOptions: { timeout: PROVIDER_TIMEOUT },
    userinfo: {
      async request({ client, tokens }) {
        // It is openid-client's own set of tokens. Given that, `userinfo` checks that the subjects agree.
        const verified = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        return identify(settings, verified.claims(), async () =>
          client.issuer.metadata.userinfo_endpoint ? client.userinfo(verified) : {},
        );
      },
    },
    // The cookie holds nothing of the person, and signs nobody in until `admit` has put a session's id here.
    profile: () => ({ id: "no session" }),
  };
}
