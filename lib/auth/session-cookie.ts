import { decode } from "next-auth/jwt";
import type { Context } from "@/lib/context";
import { findViewer, type Viewer } from "./sessions";

export function cookieSecret(context: Context): string {
  return context.keys.digest("session", "cookie secret");
}

type Purpose = "session" | "csrf" | "return" | "state" | "nonce" | "verifier";

/** Browsers share cookies between the ports of one host, so each installation names its own. */
export function cookieName(context: Context, purpose: Purpose): string {
  return `gatehouse-${context.keys.digest("session", "cookie name").slice(0, 8)}.${purpose}`;
}

/** The cookie holds only a session's id, encrypted. Whether that session stands, and its role, are read each time. */
export async function viewerFromCookies(
  context: Context,
  header: string | null | undefined,
): Promise<Viewer | undefined> {
  const start = `${cookieName(context, "session")}=`;
  const cookie = header
    ?.split(/; */)
    .find((pair) => pair.startsWith(start))
    ?.slice(start.length);
  const token = await decode({ token: cookie, secret: cookieSecret(context) }).catch(() => null);
  return token?.sub ? findViewer(context, token.sub) : undefined;
}
