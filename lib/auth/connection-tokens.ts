import { timingSafeEqual } from "node:crypto";
import type { Context } from "@/lib/context";
import { mcpUrl } from "./mcp-resource";

export const ACCESS_TOKEN_PREFIX = "ghm_";
const REFRESH_TOKEN_PREFIX = "ghn_";

type Signer = Pick<Context, "keys" | "site">;

export interface AccessToken {
  connectionId: string;
  expiresAt: number;
  /** A snapshot of this version or later knows of the connection, unless it has ended. */
  version: number;
}

export interface RefreshToken {
  connectionId: string;
  generation: number;
}

export function signAccessToken(signer: Signer, { connectionId, expiresAt, version }: AccessToken): string {
  return sign(signer, `${ACCESS_TOKEN_PREFIX}${connectionId}.${expiresAt}.${version}`);
}

export function signRefreshToken(signer: Signer, { connectionId, generation }: RefreshToken): string {
  return sign(signer, `${REFRESH_TOKEN_PREFIX}${connectionId}.${generation}`);
}

/** Undefined unless this installation signed it, under its present URL. Whether it still stands is not checked here. */
export function readAccessToken(signer: Signer, token: string): AccessToken | undefined {
  const [connectionId, expiresAt, version] = signedFields(signer, ACCESS_TOKEN_PREFIX, token);
  return connectionId ? { connectionId, expiresAt: Number(expiresAt), version: Number(version) } : undefined;
}

export function readRefreshToken(signer: Signer, token: string): RefreshToken | undefined {
  const [connectionId, generation] = signedFields(signer, REFRESH_TOKEN_PREFIX, token);
  return connectionId ? { connectionId, generation: Number(generation) } : undefined;
}

function sign({ keys, site }: Signer, body: string): string {
  return `${body}.${keys.digest("oauth", `${mcpUrl(site)} ${body}`)}`;
}

function signedFields(signer: Signer, prefix: string, token: string): string[] {
  const body = token.slice(0, token.lastIndexOf("."));
  const [given, expected] = [Buffer.from(token), Buffer.from(sign(signer, body))];
  const isSigned =
    body.startsWith(prefix) && given.length === expected.length && timingSafeEqual(given, expected);
  return isSigned ? body.slice(prefix.length).split(".") : [];
}
