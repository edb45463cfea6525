import type { Span } from "../../data-types";
import { eachMatch, endOf, FOUND } from "../patterns";
import { isPlaceholder, looksRandom } from "./placeholder";
import { isStockInLocalUrl } from "./stock";

/** The password runs to the last `@` before the host, since people leave its own unescaped. */
const URL_PASSWORD = new RegExp(
  String.raw`://[^\s:/"'<>\[]{0,128}:(?!\d{1,5}[/?#])([^\s/"'<>\x60${FOUND}]{1,256})(?=@[\w\[$\{-])`,
  "g",
);
const AUTHORIZATION =
  /(?:authorization["'\]]{0,2} ?[:=,] ?["'`]?(?:(?:bearer|basic|token|bot|api-?key) )?|bearer )([\w.~+/-]{8,}=*)/gi;
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)([\w/:-]{24,})/g;
const SESSION_COOKIE =
  /(?:sess(?:ion)?_?(?:id)?|sid)=(?=[\w%.+/=:-]{16})(?<=cookie["']?:[^\n]{1,400})([\w%.+/=:-]+)/gi;
const COMMAND_PASSWORD =
  /(?:curl (?:[^\n]{0,200}? )?(?:-u|--user) ["']?[^\s:"']{1,64}:|mysql(?:dump)? (?:[^\n|;&]{0,200}? )?-p["']?)([^\s"'`;\\]{4,128})/g;
const HAS_SCHEME = /^authorization\W+\w+ \S/i;

export function findUrlPasswords(text: string): Span[] {
  return findValues(URL_PASSWORD, text, "is the password in a URL", () => true).filter(
    ({ start, end }) => !isStockInLocalUrl(text.slice(start, end), text, end),
  );
}

export function findWebhookPaths(text: string): Span[] {
  return findValues(WEBHOOK, text, "is the secret part of a webhook's URL", () => true);
}

export function findSessionCookies(text: string): Span[] {
  return findValues(SESSION_COOKIE, text, "is a session's cookie", looksRandom);
}

export function findCommandPasswords(text: string): Span[] {
  return findValues(
    COMMAND_PASSWORD,
    text,
    "is the password in a command",
    (value) => !/^\d{4,5}:\d+$/.test(value),
  );
}

export function findAuthorizations(text: string): Span[] {
  return findValues(AUTHORIZATION, text, "is the credential of an Authorization header", (value, whole) =>
    HAS_SCHEME.test(whole)
      ? /[\d=]|[a-z][A-Z]{2}/.test(value) || looksRandom(value)
      : value.length >= 12 && looksRandom(value),
  );
}

/** The pattern's first group holds the value, and ends the match. */
function findValues(
  pattern: RegExp,
  text: string,
  why: string,
  accepts: (value: string, whole: string) => boolean,
): Span[] {
  const spans: Span[] = [];
  eachMatch(pattern, text, (match) => {
    const [whole, value = ""] = match;
    if (isPlaceholder(value) || !accepts(value, whole)) return;
    spans.push({ start: endOf(match) - value.length, end: endOf(match), type: "secret", why });
  });
  return spans;
}
