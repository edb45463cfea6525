import { isIP } from "node:net";
import type { Site } from "@/lib/context";
import { GatehouseError } from "@/lib/core/errors";

/**
 * Keeps web pages from using a browser to reach the gate. DNS rebinding needs a name that the attacker
 * controls, so addresses pass, and of names only Gatehouse's own.
 */
export function checkHostAndOrigin(site: Site, host: string | undefined, origin: string | undefined): void {
  if (!host || !isOwnHost(site, host.toLowerCase())) {
    throw new GatehouseError(
      "HOST_NOT_ALLOWED",
      "Gatehouse does not answer under this host name. To use it, set GATEHOUSE_URL to its public URL.",
    );
  }
  if (origin !== undefined && origin !== site.url && !isOtherWayIn(site, host, origin)) {
    throw new GatehouseError("ORIGIN_NOT_ALLOWED", "Requests from another origin are not accepted.");
  }
}

/** A page that was opened by address or as localhost. The public host under another scheme is another origin. */
function isOtherWayIn(site: Site, host: string, origin: string): boolean {
  return origin.replace(/^https?:\/\//, "") === host && host !== new URL(site.url).host;
}

function isOwnHost(site: Site, host: string): boolean {
  const name = host.replace(/:\d+$/, "");
  if (name === site.host || name === "localhost" || isIP(name.replace(/^\[(.*)\]$/, "$1"))) return true;
  return name === new URL(site.url).hostname;
}
