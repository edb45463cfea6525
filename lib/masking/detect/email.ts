import type { Span } from "../data-types";
import { ahead, anyOf, behind, eachMatch, endOf, isAt, LOWER, reachBack, UPPER } from "./patterns";

const ALPHANUMERIC = `${UPPER}${LOWER}\\d`;
const AT_DOMAIN = new RegExp(
  `(?:@|%40)(?:[${ALPHANUMERIC}][${ALPHANUMERIC}-]{0,62}\\.){1,8}(?:xn--[a-z\\d]{2,20}|[A-Za-z]{2,24})(?![A-Za-z\\d])`,
  "g",
);
/** Hangul counts only in a mailbox made of it alone, since Korean words often touch an address. */
const MAILBOX = behind(
  `[${ALPHANUMERIC}_](?:[${ALPHANUMERIC}_.+-]|%2[Bb]|(?<=[A-Za-z])'(?=[A-Za-z])){0,127}|[가-힣]{1,20}`,
);
/** The letter of `\n` in escaped text, or the digits of `%20`, are no part of the mailbox. */
const ESCAPE_REMAINDER = ahead(String.raw`(?<=\\)(?:[nrt]|u00[\da-fA-F]{2})|(?<=%)[23][\dA-F]`);
const AFTER_MASK_OR_SCHEME = behind(
  String.raw`[^\s*]\*{2,64}\.?(?<!:\*\*)|(?:ssh|git|https?|s?ftp)://|://[^\s:/@]{0,128}:`,
);
const FILE_OR_VERSION = new RegExp(
  `\\.${anyOf("png jpe?g gif svg webp avif ico css [cm]?js json tsx? jsx tgz patch service html? ya?ml")}$|^@v?\\d+\\.(?:\\d+|x)\\b`,
  "i",
);
const REMOTE_PATH = ahead(String.raw`:(?:[~/][\w/]|[\w.-]{1,100}(?:/[\w.-]|\.git\b))`);

export function findEmails(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(AT_DOMAIN, text, (domain) => {
    const end = endOf(domain);
    let start = domain.index - reachBack(MAILBOX, text, domain.index);
    if (isAt(ESCAPE_REMAINDER, text, start)) start = ESCAPE_REMAINDER.lastIndex;
    if (start >= domain.index || text.slice(start, domain.index) === "git") return;
    if (FILE_OR_VERSION.test(domain[0]) || isAt(REMOTE_PATH, text, end)) return;
    if (isAt(AFTER_MASK_OR_SCHEME, text, start) && text[end] !== "*") return;
    spans.push({ start, end, type: "email", why: "has the form of an e-mail address" });
  });
  return spans;
}
