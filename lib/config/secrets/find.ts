import { isWebAddress } from "@/lib/connectors/openapi/settings";
import type { ExactNumber } from "@/lib/json/value";
import { SHOWN_SETTINGS as SHOWN_OF_CHANNELS } from "@/lib/notifications/settings";
import { valueAt } from "../document";
import type { Path } from "../mistakes";
import type { Setup } from "../setup";
import { argumentPieces } from "./command";
import { hidden, hideMatches, type Piece, SECRET_NAME } from "./pieces";
import { urlPieces } from "./url";

/** A source's text is taken for a secret unless it is listed here, so a new setting starts out hidden. */
const SHOWN_SETTINGS = new Set([
  ...["kind", "preset", "zone", "content", "relativeTo", "quarantined", "tools", "transport", "cwd", "root"],
  ...["method", "name", "description", "schema", "in", "body", "queries"],
  ...["spec", "document", "operations", "credentialParameters"],
]);
const SHOWN_AUTH = new Set(["type", "in", "name", "scopes", "audience", "clientAuth", "accounts"]);
const AUTH_URLS = new Set(["tokenUrl", "authorizationUrl", "issuer"]);

const PASSWORD_IN_URL = /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/@]{1,256}(?=@)/;
const CEL_STRING = /('''|"""|'|")((?:\\.|(?!\1)[^\\])*)\1/gs;

/** Splits the text at `path` into what may be shown and what could be a secret. */
export function piecesOf(setup: Setup, path: Path, text: string): Piece[] {
  const [section, , key, inner] = path;
  if (section === "sso") return path[1] === "clientSecret" ? hidden(text) : [text];
  if (section === "agents") return key === "token" ? hidden(text) : [text];
  if (section === "rules" && key === "consult") return inner === "url" ? urlPieces(text) : hidden(text);
  if (section === "rules" && key === "set" && path.length === 5 && path[4] === "cel") return celPieces(text);
  if (section === "notifications") return channelPieces(String(key), text);
  if (section === "providers") return key === "api" ? [text] : key === "url" ? urlPieces(text) : hidden(text);
  if (isFixedArgument(path)) return hidden(text);
  if (section !== "sources") return [text];

  if (key === "command")
    return argumentPieces(text, valueAt(setup, [...path.slice(0, 3), Number(inner) - 1]) as string);
  if (
    key === "url" ||
    (key === "auth" && AUTH_URLS.has(String(inner))) ||
    (key === "spec" && isWebAddress(text))
  ) {
    return urlPieces(text);
  }
  const isShown = key === "auth" ? SHOWN_AUTH.has(String(inner)) : SHOWN_SETTINGS.has(String(key));
  return isShown ? hideMatches(text, PASSWORD_IN_URL, "password") : hidden(text);
}

function channelPieces(key: string, text: string): Piece[] {
  if (key === "apiUrl") return urlPieces(text);
  return ["events", "groups", ...SHOWN_OF_CHANNELS].includes(key) ? [text] : hidden(text);
}

/** A fixed number that is named like a secret, or is as long as an account's. */
export function isSecretNumber(path: Path, number: number | ExactNumber): boolean {
  return (
    isFixedArgument(path) && (/^-?\d{9}/.test(String(number)) || SECRET_NAME.test(path.slice(3).join(" ")))
  );
}

function isFixedArgument([section, , key, ...within]: Path): boolean {
  if (section === "rules") return key === "set";
  return key === "tools" && within.some((step, index) => step === "fixed" && within[index + 1] === "value");
}

/** The string literals of an expression that gives an argument its value, but for those that are an index. */
function celPieces(expression: string): Piece[] {
  const pieces: Piece[] = [];
  let shownFrom = 0;
  for (const { 1: quote = "", 2: content = "", index } of expression.matchAll(CEL_STRING)) {
    if (/(claims|args)\[$/.test(expression.slice(0, index))) continue;
    pieces.push(expression.slice(shownFrom, index + quote.length), ...hidden(content, "text"));
    shownFrom = index + quote.length + content.length;
  }
  return [...pieces, expression.slice(shownFrom)];
}
