import type { IncomingMessage, ServerResponse } from "node:http";
import { CLIENT_ADDRESS_HEADER, clientAddress } from "@/lib/auth/client-address";
import type { Site } from "@/lib/context";

const HALF_A_YEAR_IN_SECONDS = 15_552_000;

/** Readies a request whose Host and Origin have passed for Next, and its response for a browser. */
export function prepareForConsole(site: Site, request: IncomingMessage, response: ServerResponse): void {
  const { headers, socket, url = "" } = request;
  const forwardedFor = String(headers["x-forwarded-for"] ?? "");
  headers[CLIENT_ADDRESS_HEADER] = clientAddress(
    socket.remoteAddress ?? "",
    forwardedFor,
    site.trustedProxies ?? [],
  );

  // Next believes these, whoever sent them. It compares the host with Origin, which a proxy that rewrites Host would fail.
  const { host, protocol } = new URL(site.url);
  const isPublic = headers.origin === site.url || headers.host === host;
  headers["x-forwarded-host"] = isPublic ? host : headers.host;
  headers["x-forwarded-proto"] = isPublic ? protocol.slice(0, -1) : "http";

  response.setHeader("x-content-type-options", "nosniff");
  // Pages get theirs, with a nonce, from proxy.ts.
  if (url.startsWith("/api/"))
    response.setHeader("content-security-policy", "default-src 'none'; frame-ancestors 'none'");
  if (protocol === "https:")
    response.setHeader("strict-transport-security", `max-age=${HALF_A_YEAR_IN_SECONDS}`);
}
