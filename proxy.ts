import { type NextRequest, NextResponse } from "next/server";
import { PAGE_PATH_HEADER } from "@/app/_console/page-path";

/** Runs before every page. It decides nothing about access: each page and action does that for itself. */
export function proxy(request: NextRequest): NextResponse {
  const policy = contentSecurityPolicy(btoa(crypto.randomUUID()));

  const headers = new Headers(request.headers);
  headers.set(PAGE_PATH_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  // Next reads the nonce from here, and puts it on its own scripts.
  headers.set("content-security-policy", policy);

  return NextResponse.next({
    request: { headers },
    headers: {
      "content-security-policy": policy,
      "x-frame-options": "DENY",
      // Not `no-referrer`, under which browsers send `Origin: null` with a form.
      "referrer-policy": "same-origin",
    },
  });
}

export const config = { matcher: "/((?!api/|_next/static/).*)" };

function contentSecurityPolicy(nonce: string): string {
  const forDebugging = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${forDebugging}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
