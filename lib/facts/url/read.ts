import ipaddr from "ipaddr.js";
import type { Facts } from "../facts";

const LOCAL_NAME = /^[^.]*$|\.(localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa|svc)$/;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i;
/** No name in DNS is this long, and encoding one as Punycode takes quadratic time. */
const LONGEST_HOST = 300;
const ENCODED_AUTHORITY = /^(?:(?:https?|wss?|ftp):[/\\]*|file:[/\\]{2})([^/\\?#]*)/i;

export function urlFacts(texts: string[]): Facts["url"] {
  const urls = texts.map(readUrl);
  const hosts = [...new Set(urls.flatMap((url) => url.hosts))];
  return {
    urls: urls.map(({ normalised }) => normalised),
    hosts,
    schemes: [...new Set(urls.map(({ scheme }) => scheme))],
    private: hosts.some(isPrivateHost),
  };
}

/** Where parsers would disagree on the host, it has each reading and also '', so that no list of hosts is slipped past. */
export function readUrl(text: string): { normalised: string; scheme: string; hosts: string[] } {
  const trimmed = text.trim();
  const whole = HAS_SCHEME.test(trimmed) ? trimmed : `http://${trimmed.replace(/^\/\//, "")}`;
  const scheme = whole.slice(0, whole.indexOf(":")).toLowerCase();
  if (!canParse(whole)) return { normalised: "", scheme, hosts: [""] };

  const url = new URL(whole);
  const host = normaliseHost(url.hostname);
  url.username = "";
  url.password = "";
  if (host) url.hostname = host;

  const authority = /^[^:]*:\/\/([^/?#]+)/.exec(whole)?.[1];
  const isSure = authority !== undefined && !/[\\\s]|@.*@/s.test(authority);
  const otherReading = normaliseHost(authority?.slice(authority.lastIndexOf("@") + 1) ?? "");
  return {
    normalised: url.href,
    scheme,
    hosts: isSure ? [host] : [host, otherReading, ""],
  };
}

/** Lower case, Punycode, no port or final dot, and one spelling for each address. */
export function normaliseHost(host: string): string {
  return canParse(`http://${host}`) ? new URL(`http://${host}`).hostname.replace(/(?<!\.)\.+$/, "") : "";
}

function canParse(url: string): boolean {
  const authority = ENCODED_AUTHORITY.exec(url.replace(/[\t\n\r]/g, ""))?.[1] ?? "";
  return authority.slice(authority.lastIndexOf("@") + 1).length <= LONGEST_HOST && URL.canParse(url);
}

/** Names are not resolved, so a public name that points at a private address is not found. */
export function isPrivateHost(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  return ipaddr.isValid(address) ? ipaddr.process(address).range() !== "unicast" : LOCAL_NAME.test(host);
}
