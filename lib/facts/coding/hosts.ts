import type { Step } from "../shell/step";
import { readUrl } from "../url/read";
import type { Expander } from "./expander";
import { ALLOWED_HOSTS } from "./lists";

const NAMES = new Set(ALLOWED_HOSTS);
const ENDINGS = ALLOWED_HOSTS.filter((host) => host.startsWith("*")).map((host) => host.slice(1));
const OWN_MACHINE = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
/** A variable named for a port, where a port stands. */
const PORT = /(?<=:)\$\{?\w*PORT(:-\d+)?\}?(?=\/|$)/i;

export function isOwnMachine(host: string): boolean {
  return OWN_MACHINE.test(host);
}

export function isListed(host: string): boolean {
  return NAMES.has(host) || ENDINGS.some((ending) => host.endsWith(ending));
}

/** The hosts that a step names. What the command line itself sets may settle one that was not sure. */
export function hostsOf({ hosts, unsureUrls }: Step, expander: Expander): string[] {
  const sure = hosts.filter(Boolean);
  if (hosts.length - sure.length > unsureUrls.length) return hosts;
  const urls = unsureUrls.flatMap((url) => expander.expand(url)).map((url) => url.replace(PORT, "80"));
  return [
    ...sure,
    ...urls.flatMap((url) => (/^(\w+:\/\/)?[\w.:[\]@-]+([/?#]|$)/.test(url) ? readUrl(url).hosts : "")),
  ];
}
