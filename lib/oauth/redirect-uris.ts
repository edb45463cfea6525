import { isLoopback } from "@/lib/core/loopback";

/** A browser acts on these itself. Any other scheme is taken for an app's own. */
const NOT_AN_APP =
  /^(javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?|intent|mailto):$/;
/** These make a browser open a web page, as `x-safari-https://…` does, so the code would leave the machine unannounced. */
const OPENS_A_PAGE = /^(web\+|googlechrome|[^?]+https?:)/i;

/** HTTPS, plain HTTP on the person's own machine, or an app's own scheme. */
export function isSafeRedirectUri(uri: string): boolean {
  if (!/^[!-~]+$/.test(uri) || uri.includes("#") || !URL.canParse(uri)) return false;
  const { protocol, hostname, username, password } = new URL(uri);
  if (username || password || NOT_AN_APP.test(protocol)) return false;
  if (protocol === "http:") return isLoopback(hostname);
  return protocol === "https:" || !OPENS_A_PAGE.test(uri);
}

/** The match is exact, but for the port of a loopback address, which a program picks anew each time. */
export function isRegistered(uri: string, registered: string[]): boolean {
  const withoutPort = (text: string) => text.replace(/^(http:\/\/(?:\[::1\]|[^/:?]+)):\d+(?=[/?]|$)/, "$1");
  return isSafeRedirectUri(uri) && registered.some((each) => withoutPort(each) === withoutPort(uri));
}

/** Who receives the code, as a person can judge it. Unlike its name, a client cannot make this up. */
export function destinationOf(uri: string): { destination: string; isLocal: boolean } {
  const { protocol, hostname } = new URL(uri);
  if (!/^https?:$/.test(protocol)) return { destination: `${protocol}//${hostname}`, isLocal: true };
  return { destination: hostname, isLocal: isLoopback(hostname) };
}
