import { decode } from "next-auth/jwt";
import type { Context } from "@/lib/context";
import { findViewer, type Viewer } from "./sessions";

export function cookieSecret(context: Context): string {
  return context.keys.digest("session", "cookie secret");
}

type Purpose = "session" | "csrf" | "return" | "state" | "nonce" | "verifier";

/**
 * Browsers share cookies between the ports of one host, so each installation names its own.
 * The prefix keeps a page on a sibling subdomain from planting one.
 */
export function cookieName(context: Context, purpose: Purpose, isPrefixed: boolean): string {
  const installation = context.keys.digest("session", "cookie name").slice(0, 8);
  return `${isPrefixed ? "__Host-" : ""}gatehouse-${installation}.${purpose}`;
}

/** The cookie holds only a session's id, encrypted. Whether that session stands, and its role, are read each time. */
export async function viewerFromCookies(
  context: Context,
  header: (name: "cookie" | "host") => string | null | undefined,
): Promise<Viewer | undefined> {
  const pairs = header("cookie")?.split(/; */) ?? [];
  function sessionCookie(isPrefixed: boolean) {
    const start = `${cookieName(context, "session", isPrefixed)}=`;
    return pairs.find((pair) => pair.startsWith(start))?.slice(start.length);
  }
  const isPublicHttps = context.site.url === `https://${header("host")}`;
  const cookie = sessionCookie(true) ?? (isPublicHttps ? undefined : sessionCookie(false));

  const token = await decode({ token: cookie, secret: cookieSecret(context) }).catch(() => null);
  return token?.sub ? findViewer(context, token.sub) : undefined;
}
