import type { AuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import type { Context } from "@/lib/context";
import { SECOND } from "@/lib/core/clock";
import { isGatehouseError } from "@/lib/core/errors";
import { applyChange } from "@/lib/records/change";
import { CLIENT_ADDRESS_HEADER } from "./client-address";
import { cookieName, cookieSecret } from "./session-cookie";
import { endSession, findViewer, SESSION_LIFETIME } from "./sessions";
import { signIn } from "./sign-in";

/** The options for one request. What next-auth takes for a user's id is the id of a session row. */
export function nextAuthOptions(context: Context, headers: Headers): AuthOptions {
  const secure = context.site.url.startsWith("https:") && !isOpenedDirectly(context, headers);
  const options = { httpOnly: true, sameSite: "lax", path: "/", secure } as const;
  const client = {
    address: headers.get(CLIENT_ADDRESS_HEADER) ?? "unknown",
    userAgent: headers.get("user-agent") ?? "",
  };

  async function authorize(credentials: unknown) {
    try {
      return { id: await signIn(context, credentials, client) };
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
      sessionToken: { name: cookieName(context, "session"), options },
      csrfToken: { name: cookieName(context, "csrf"), options },
      callbackUrl: { name: cookieName(context, "return"), options },
    },
    events: {
      async signOut({ token }) {
        const viewer = token?.sub && (await findViewer(context, token.sub));
        if (!viewer) return;
        await applyChange(context, viewer.actor, (change) => endSession(change, { id: viewer.sessionId }));
      },
    },
    logger: {
      error: (code, cause) => context.log.error(`Sign-in (${code})`, cause),
      warn: (code) => context.log.info(`Sign-in warning: ${code}`),
    },
  };
}

/** Beside an HTTPS site, the console can still be opened on its own port over plain HTTP. */
function isOpenedDirectly({ site }: Context, headers: Headers): boolean {
  const host = headers.get("host");
  const page = `${headers.get("origin") ?? headers.get("referer")}/`;
  return host !== new URL(site.url).host && page.startsWith(`http://${host}/`);
}
