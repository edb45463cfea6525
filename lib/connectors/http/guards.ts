import { unescape as percentDecode } from "node:querystring";
import { RECEIPT_HEADER } from "@/lib/receipts/format";
import { HEADER_NAME } from "../header-name";
import type { Placement } from "./route";

/** An argument that fits its schema, but cannot be sent without changing what the request means. */
export class UnsendableError extends Error {
  override readonly name = "UnsendableError";
}

export function isUnsendable(error: unknown): error is UnsendableError {
  return error instanceof Error && error.name === "UnsendableError";
}

/** They frame the request, sign it in, or tell a server to treat it as another. */
const CONTROLLING_HEADER = new RegExp(
  `^(${[
    "host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|via",
    "content-(length|type|encoding)|accept|accept-encoding|user-agent",
    "authorization|cookie|proxy(-.*)?",
    "(x-)?(http-)?method(-override)?|x-(original|rewrite)-.*|x-host",
    "forwarded|x-forwarded-.*|x-real-ip",
    RECEIPT_HEADER,
  ].join("|")})$`,
);

const METHOD_OVERRIDES = ["_method", "_httpmethod", "x_http_method_override"];

/** Servers fold case, read `a.b` and `a-b` as `a_b`, and take `a[b]` for a part of `a`. */
export function foldName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/(?!^)\[.*\].*$|\0.*$/s, "")
    .replace(/^\[(.*)\]$/s, "$1")
    .replace(/[-. []/g, "_");
}

export function overridesMethod(name: string): boolean {
  return METHOD_OVERRIDES.includes(foldName(name));
}

/** Whether a value from an agent must never go there, whatever a document says. */
export function isOutOfBounds({ in: place, name }: Placement): boolean {
  if (place === "query") return overridesMethod(name);
  if (place === "cookie") return !HEADER_NAME.test(name);
  if (place !== "header") return false;
  return !HEADER_NAME.test(name) || CONTROLLING_HEADER.test(name.toLowerCase().replaceAll("_", "-"));
}

const DECODINGS = 3;

/** Judges a segment as the most lenient chain of proxies and servers would read it. */
export function staysInSegment(encoded: string, allowSlashes: boolean): boolean {
  let text = encoded;
  for (let round = 0; round <= DECODINGS; round++) {
    const decoded = percentDecode(text).normalize("NFKC");
    if (decoded === text) {
      const pieces = text.split("/");
      if (/[\\\p{Cc}]/u.test(text) || (pieces.length > 1 && !allowSlashes)) return false;
      // Some servers drop everything from a semicolon on, and some drop spaces.
      return pieces.every((piece) => !/^\.{0,2}$/.test((piece.split(";", 1)[0] ?? "").trim()));
    }
    text = decoded;
  }
  return false;
}
