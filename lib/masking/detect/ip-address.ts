import ipaddr from "ipaddr.js";
import type { Span } from "../data-types";
import { anyOf, behind, eachMatch, endOf, isAt, reachBack } from "./patterns";

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
/** Matched from the first dot, which is rarer than a digit. */
const IPV4 = new RegExp(
  String.raw`\.(?<=(?<![\w+]|\w\.)(${OCTET})\.)${OCTET}\.${OCTET}\.${OCTET}(?!\w|\.\w|-[a-z])`,
  "g",
);
/** Unspecified and loopback addresses, multicast groups and network masks point to nobody. */
const NOBODY = /^(?:0|127|22[4-9]|2[3-5]\d)$/;
const VERSION_LABEL = behind(
  String.raw`${anyOf("version \\bver \\bv release build firmware revision section clause chapter § \\boid upgraded?~to updated?~to 버전은?")}[\s"':=.]{0,5}|[a-z]{2}/|[a-z]-|==|[\^~]`,
  "i",
);
/** Logs put addresses after these too, as in `kernel: 203.0.113.7`, so the first number must be a small one. */
const SOFTWARE_LABEL = behind(
  String.raw`\b${anyOf("kernel linux driver bios sdk jdk runtime assembly package patch hotfix")}[ \t"':=]{1,5}`,
  "i",
);
const HIGHEST_MAJOR_VERSION = 9;
const ADDRESS_LABEL = behind(
  String.raw`(?:\b(?:ips?|hosts?|address(?:es)?|tcp|udp|inside|outside))[/-]`,
  "i",
);

const IPV6_FROM_COLON = /:[\da-f]{0,4}:[\da-f:]{0,34}(?:(?:\.\d{1,3}){3})?(?![\w:])/gi;
const FIRST_GROUP = behind(String.raw`(?<!\w|(?:\b[\da-f]{1,4}|:):)[\da-f]{4}`, "i");

export function findIpv4(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(IPV4, text, (match) => {
    const [, first = ""] = match;
    const start = match.index - first.length;
    if (NOBODY.test(first)) return;
    if (isAt(VERSION_LABEL, text, start) && !isAt(ADDRESS_LABEL, text, start)) return;
    if (Number(first) <= HIGHEST_MAJOR_VERSION && isAt(SOFTWARE_LABEL, text, start)) return;
    spans.push({ start, end: endOf(match), type: "ip_address", why: "has the form of an IPv4 address" });
  });
  return spans;
}

export function findIpv6(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(IPV6_FROM_COLON, text, (match) => {
    const start = match.index - reachBack(FIRST_GROUP, text, match.index);
    if (start === match.index) return;
    const address = text.slice(start, endOf(match)).replace(/(?<!:):$/, "");
    if (!/[1-9]/.test(address) || address.startsWith("0000") || !ipaddr.IPv6.isValid(address)) return;
    const end = start + address.length;
    spans.push({ start, end, type: "ip_address", why: "has the form of an IPv6 address" });
  });
  return spans;
}
