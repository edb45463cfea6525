import type { IncomingMessage } from "node:http";

/** Next hides the socket from its routes, and its own `x-forwarded-for` keeps whatever the client sent. */
export const CLIENT_ADDRESS_HEADER = "x-gatehouse-client-address";

/** The server calls this on every request before Next sees it, which overwrites a forged header. */
export function stampClientAddress(request: IncomingMessage): void {
  request.headers[CLIENT_ADDRESS_HEADER] = networkOf(request.socket.remoteAddress ?? "unknown");
}

/** One IPv6 subscriber holds a whole /64, so all its addresses count as one. */
export function networkOf(address: string): string {
  if (!address.includes(":") || address.includes(".")) return address.replace(/^::ffff:/, "");

  const [head = [], tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const zeros = Array<string>(8 - head.length - tail.length).fill("0");
  return `${[...head, ...zeros, ...tail].slice(0, 4).join(":")}::/64`;
}
