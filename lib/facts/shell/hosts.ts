import { normaliseHost, readUrl } from "../url/read";
import type { Ledger } from "./ledger";
import { type Argument, slice } from "./programs/argument";

const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;

export function noteUrl(ledger: Ledger, url: Argument): void {
  ledger.mark("network");
  const { normalised, hosts } = readUrl(url.text);
  // What is sure must reach past the host. Brackets and braces in it are patterns that curl expands.
  const [authority = "", path] = url.start.replace(URL_START, "").split(/[/?#]/, 2);
  const hostIsSure = (url.known || path !== undefined) && !authority.includes("{");
  if (hostIsSure) for (const host of hosts) ledger.add("hosts", host);
  if (!hostIsSure || url.words === "any") {
    ledger.add("hosts", "");
    ledger.step.unsureUrls.push(url.text);
  }
  if (hostIsSure && normalised) ledger.add("urls", normalised);
}

/** `host`, `host:22`, `user@host:path`, `@server` or a URL. */
export function noteHost(ledger: Ledger, address: Argument): void {
  if (URL_START.test(address.text)) {
    noteUrl(ledger, address);
    return;
  }
  ledger.mark("network");
  const [, host = "", end] = /^(?:[^@:/]*@)?(\[[^\]]*\]|[^:/]*)([:/])?/.exec(address.start) ?? [];
  const isSure = (address.known || end !== undefined) && !address.text.includes(",");
  ledger.add("hosts", isSure ? normaliseHost(host) : "");
}

/** A program that is not known to leave its arguments alone is taken to contact any URL among them. */
export function noteUrlsAmong(ledger: Ledger, args: Argument[]): void {
  for (const argument of args) {
    const value = slice(argument, /^--?[\w-]+=/.exec(argument.start)?.[0].length ?? 0);
    if (URL_START.test(value.start) && !/^file:|\s/i.test(value.text)) noteUrl(ledger, value);
  }
}
