import type { NextRequest } from "next/server";
import NextAuth from "next-auth";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { errorReply } from "@/lib/http/endpoint";
import { getContext } from "@/lib/http/shared-context";
import { signInOptions } from "@/lib/sso/provider";
import { refusalPath } from "@/lib/sso/refusals";

/** The parts of next-auth that the console uses. Its `session` route would call a revoked session valid. */
const OFFERED = [
  "GET csrf",
  "GET providers",
  "POST callback/credentials",
  "POST signin/sso",
  "GET callback/sso",
  "POST signout",
];
/** Where next-auth sends the browser when a visit to the identity provider fails. */
const FAILURES = ["GET error", "GET signin"];
const MOST_FORM_BYTES = 16_384;

async function handle(request: NextRequest, segment: { params: Promise<{ nextauth: string[] }> }) {
  const context = getContext();
  const { headers, method } = request;
  try {
    const route = `${method} ${(await segment.params).nextauth.join("/")}`;
    if (FAILURES.includes(route)) return Response.redirect(context.site.url + refusalPath("provider"));
    if (!OFFERED.includes(route)) throw notFound("route");
    if (method === "POST") checkForm(headers);
    return await NextAuth(request, segment, await signInOptions(context, headers));
  } catch (error) {
    const { body, ...head } = errorReply(context, error);
    return new Response(String(body), head);
  }
}

/** next-auth reads a body whole, however long, before anyone has signed in. */
function checkForm(headers: Headers): void {
  if (!headers.get("content-type")?.startsWith("application/x-www-form-urlencoded")) {
    throw new GatehouseError("UNSUPPORTED_MEDIA_TYPE", "Send a form as application/x-www-form-urlencoded.");
  }
  if (Number(headers.get("content-length") ?? Number.POSITIVE_INFINITY) > MOST_FORM_BYTES) {
    throw new GatehouseError(
      "REQUEST_TOO_LARGE",
      `A form needs a Content-Length of at most ${MOST_FORM_BYTES}.`,
    );
  }
}

export { handle as GET, handle as POST };
