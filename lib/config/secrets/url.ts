import { hidden, type Piece, SECRET_NAME } from "./pieces";

const URL_PARTS =
  /^([a-z]+:\/\/)(?:([^@/?#\\]*)@)?([\w.-]+(?::\d+)?|\[[\da-f:]+\](?::\d+)?)((?:[/?#][^@]*)?)$/i;

/** A short word or two, a version, or the place of an argument. */
const PLAIN_SEGMENT = /^(|[a-z]{1,12}([._-][a-z]{1,12})?\d?|v\d{1,3}(\.\d)?|\{\w+\})$/;
const PLAIN_PAIR = /^(\w+=\{\w+\}|sslmode=[a-z-]+)$/;

/** Shows the host, and what follows only if every part of it is plainly no secret. */
export function urlPieces(url: string): Piece[] {
  const [, scheme, credentials, host, rest = ""] = URL_PARTS.exec(url) ?? [];
  if (!scheme || !host) return hidden(url);

  const isWeb = /^http/i.test(scheme);
  const start = credentials === undefined ? [] : [...credentialPieces(credentials, isWeb), "@"];
  const [, separator = "", path = ""] = /^(.?)(.*)$/s.exec(rest) ?? [];
  return [scheme, ...start, host, ...(isPlain(rest, isWeb) ? [rest] : [separator, ...hidden(path, "path")])];
}

/** On the web, a user's name is often the token. */
function credentialPieces(credentials: string, isWeb: boolean): Piece[] {
  if (isWeb) return hidden(credentials, "credentials");
  const [user = "", password] = credentials.split(/:(.*)/s);
  return password === undefined ? [user] : [`${user}:`, ...hidden(password, "password")];
}

function isPlain(rest: string, isWeb: boolean): boolean {
  const [path = "", query] = rest.split(/\?(.*)/s);
  if (query !== undefined && !query.split("&").every((pair) => PLAIN_PAIR.test(pair))) return false;
  if (!isWeb) return /^(\/[\w-]*)?$/.test(path);

  const fixed = path.replace(/(\/oauth2?)?\/token$/, "");
  return !SECRET_NAME.test(fixed) && fixed.split("/").every((segment) => PLAIN_SEGMENT.test(segment));
}
