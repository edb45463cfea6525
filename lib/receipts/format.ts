import { createHash } from "node:crypto";
import { digestJson } from "@/lib/json/canonical";

export const RECEIPT_META_KEY = "gatehouse/receipt";
export const RECEIPT_HEADER = "gatehouse-receipt";
export const RECEIPT_TYPE = "gatehouse-receipt+jwt";
export const RECEIPT_ALGORITHM = "EdDSA";
export const JWKS_PATH = "/.well-known/jwks.json";

/** Who let a call through. */
export interface Consent {
  /** The ids of those who approved it, or of the one who granted its standing approval. */
  approvers: string[];
  standing?: string;
}

export interface ReceiptClaims extends Consent {
  iss: string;
  /** The source's name. */
  aud: string;
  /** The agent's id. */
  sub: string;
  /** The call's id. */
  jti: string;
  iat: number;
  exp: number;
  /** The source's own name for it. */
  tool: string;
}

export interface McpRequest {
  method: string;
  params: { name?: unknown; arguments?: unknown; uri?: unknown; cursor?: unknown };
}

export interface WebRequest {
  method: string;
  /** The path and query, as they stand in the request line. */
  url: string;
  body?: string | Uint8Array;
}

/** The claims that tie a receipt to one request. Its signer and its verifier both work them out. */
export type Binding = Record<string, unknown>;

export function bindMcp({
  method,
  params: { name, arguments: args = {}, uri, cursor },
}: McpRequest): Binding {
  return method.startsWith("resources/")
    ? { method, args_sha256: digestJson({ uri, cursor }) }
    : { method, tool: name, args_sha256: digestJson(args) };
}

/** The URL may hold a key or personal data, and a receipt may be kept, so it holds only a digest. */
export function bindWeb({ method, url, body = "" }: WebRequest): Binding {
  return { method, url_sha256: sha256(url), body_sha256: sha256(body) };
}

function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
