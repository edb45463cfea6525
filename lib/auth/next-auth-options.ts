import type { AuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import type { Context } from "@/lib/context";
import { MINUTE, SECOND } from "@/lib/core/clock";
import { GatehouseError, isGatehouseError } from "@/lib/core/errors";
import { applyChange } from "@/lib/records/change";
import { CLIENT_ADDRESS_HEADER } from "./client-address";
import { cookieName, cookieSecret } from "./session-cookie";
import { endSession, findViewer, SESSION_LIFETIME } from "./sessions";
import { type Client, signIn } from "./sign-in";

/** How long someone may take to sign in at the identity provider. */
const PROVIDER_VISIT = 15 * MINUTE;

/** What OAuth and openid-client call the failures that an admin can act on. */
const KNOWN_CAUSE =
  /^(invalid_(client|grant|request|scope)|unauthorized_client|access_denied|unexpected (iss value|JWT alg)|JWT (expired|not active yet)|(state|nonce) mismatch|(State|Nonce|PKCE code_verifier) cookie was missing)/;

/** The options for one request. What next-auth takes for a user's id is the id of a session row. */
export function nextAuthOptions(context: Context, headers: Headers): AuthOptions {
  const secure = context.site.url.startsWith("https:") && !isOpenedDirectly(context, headers);
  const options = { httpOnly: true, sameSite: "lax", path: "/", secure } as const;
  const check = { ...options, maxAge: PROVIDER_VISIT / SECOND };

  async function authorize(credentials: unknown) {
    try {
      return { id: await signIn(context, credentials, clientOf(headers)) };
    } catch (error) {
      // next-auth hands the message to the browser.
      if (isGatehouseError(error)) throw error;
      context.log.error("Signing in", error);
      throw new Error("Gatehouse could not sign you in. Its log has the cause.");
    }
  }

  return {
    secret: cookieSecret(context),
    session: { strategy: "jwt", maxAge: SESSION_LIFETIME / SECOND },
    providers: [Credentials({ credentials: { email: {}, password: {} }, authorize })],
    pages: { signIn: "/sign-in", error: "/sign-in" },
    cookies: {
      sessionToken: { name: cookieName(context, "session", secure), options },
      // It is set by a GET, which may not say where the page was opened. Planting it does not pass the Origin check.
      csrfToken: { name: cookieName(context, "csrf", false), options },
      callbackUrl: { name: cookieName(context, "return", secure), options },
      state: { name: cookieName(context, "state", secure), options: check },
      nonce: { name: cookieName(context, "nonce", secure), options: check },
      pkceCodeVerifier: { name: cookieName(context, "verifier", secure), options: check },
    },
    events: {
      async signOut({ token }) {
        const viewer = token?.sub && (await findViewer(context, token.sub));
        if (!viewer) return;
        await applyChange(context, viewer.actor, (change) => endSession(change, { id: viewer.sessionId }));
      },
    },
    logger: {
      error: (code, cause) => context.log.error(`Sign-in (${code})`, loggable(cause)),
      warn: (code) => context.log.info(`Sign-in warning: ${code}`),
    },
  };
}

export function clientOf(headers: Headers): Client {
  return {
    address: headers.get(CLIENT_ADDRESS_HEADER) ?? "unknown",
    userAgent: headers.get("user-agent") ?? "",
  };
}

/** The log drops a foreign message, since it may quote a token. These few words of it are safe. */
function loggable(cause: Error | { error: Error }): Error {
  const error = "error" in cause && cause.error instanceof Error ? cause.error : (cause as Error);
  const known = KNOWN_CAUSE.exec(error.message)?.[0];
  return known ? new GatehouseError("UNAUTHENTICATED", known) : error;
}

/** Beside an HTTPS site, the console can still be opened on its own port over plain HTTP. */
function isOpenedDirectly({ site }: Context, headers: Headers): boolean {
  const host = headers.get("host");
  const page = `${headers.get("origin") ?? headers.get("referer")}/`;
  return host !== new URL(site.url).host && page.startsWith(`http://${host}/`);
}
