import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { Client } from "undici";
import { SECOND } from "@/lib/core/clock";

const LARGEST_BYTES = 16 * 1024;
const TIMEOUT = 5 * SECOND;
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");

/** False for loopback, private, link-local and reserved addresses, and for IPv6 forms that wrap an IPv4 one. */
export function isPublicAddress(text: string): boolean {
  const address = ipaddr.parse(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

/**
 * Reads a small JSON document from an address that a stranger chose. The name is judged by the very lookup that the
 * socket connects to, so it cannot be rebound in between. No redirect is followed. Rejects on any failure.
 */
export async function fetchPublicJson(url: URL, isAllowed = isPublicAddress): Promise<unknown> {
  // A socket looks nothing up for an address.
  const host = url.hostname.replace(/^\[(.*)\]$/, "$1");
  if (isIP(host) && !isAllowed(host)) throw new Error("The address is not public");

  const client = new Client(url.origin, {
    maxResponseSize: LARGEST_BYTES,
    connect: { lookup: guardedLookup(isAllowed), timeout: TIMEOUT },
  });
  try {
    const { statusCode, body } = await client.request({
      method: "GET",
      path: url.pathname + url.search,
      headers: { accept: "application/json", "user-agent": "Gatehouse" },
      signal: AbortSignal.timeout(TIMEOUT),
    });
    const text = await body.text();
    if (statusCode !== 200) throw new Error(`The answer was HTTP ${statusCode}`);
    return JSON.parse(text);
  } finally {
    await client.destroy();
  }
}

function guardedLookup(isAllowed: (address: string) => boolean): LookupFunction {
  return (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, addresses) => {
      const [first] = addresses ?? [];
      if (error || !first) return done(error, []);
      if (!addresses.every(({ address }) => isAllowed(address)))
        return done(new Error("The address is not public"), []);
      return options.all ? done(null, addresses) : done(null, first.address, first.family);
    });
}
