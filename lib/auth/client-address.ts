import ipaddr from "ipaddr.js";

/** Next hides the socket from its routes, so the server passes the address on in this header. */
export const CLIENT_ADDRESS_HEADER = "x-gatehouse-client-address";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Network = [address: Address, bits: number];

/** Reads `10.0.0.0/8`, or a single address. */
export function parseNetwork(text: string): Network | undefined {
  const [host = "", bits, ...rest] = text.split("/");
  const address = parseAddress(host);
  if (!address || rest.length > 0) return undefined;
  const longest = address.toByteArray().length * 8;
  if (bits === undefined) return [address, longest];
  return /^[1-9]\d*$/.test(bits) && Number(bits) <= longest ? [address, Number(bits)] : undefined;
}

/**
 * Whom the throttle counts. Each proxy appends its peer to `X-Forwarded-For`, so the list is read from its end,
 * and only while the one who wrote the entry is trusted: whatever stands further left, the client may have made up.
 */
export function clientAddress(peer: string, forwardedFor: string, trustedProxies: Network[]): string {
  let client = parseAddress(peer);
  for (const entry of forwardedFor.split(",").reverse()) {
    const reported = parseAddress(entry.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2"));
    if (!reported || !client || !isAmong(client, trustedProxies)) break;
    client = reported;
  }
  return client ? subscriberOf(client) : "unknown";
}

function parseAddress(text: string): Address | undefined {
  return ipaddr.IPv4.isValidFourPartDecimal(text) || ipaddr.IPv6.isValid(text)
    ? ipaddr.process(text)
    : undefined;
}

function isAmong(address: Address, networks: Network[]): boolean {
  return networks.some(([first, bits]) => first.kind() === address.kind() && address.match(first, bits));
}

/** One IPv6 subscriber holds a whole /64, so all its addresses count as one. */
function subscriberOf(address: Address): string {
  if (address.kind() === "ipv4") return address.toString();
  return `${address.toNormalizedString().split(":", 4).join(":")}::/64`;
}
