import { createHash } from "node:crypto";
import {
  type RefreshToken,
  readAccessToken,
  readRefreshToken,
  signAccessToken,
  signRefreshToken,
} from "@/lib/auth/connection-tokens";
import { type EndCause, endConnections } from "@/lib/auth/connections";
import { isOwnResource, MCP_SCOPE, mcpUrl } from "@/lib/auth/mcp-resource";
import type { Context } from "@/lib/context";
import { systemActor } from "@/lib/core/actor";
import { HOUR, MINUTE, SECOND } from "@/lib/core/clock";
import { applyChange } from "@/lib/records/change";
import { oauthError } from "./errors";
import { openText, sealText } from "./sealed-text";

const CODE = "authorization code";
const CODE_LIFETIME = 5 * MINUTE;
const ACCESS_LIFETIME = HOUR;
/** A client whose parallel requests all meet an expired token refreshes once for each. That is no theft. */
const REFRESH_OVERLAP = 30 * SECOND;

/** The parameters of a request. */
export interface Form {
  required(name: string): string;
  optional(name: string): string | undefined;
}

interface Code {
  connectionId: string;
  redirectUri: string;
  challenge: string;
  expiresAt: number;
}

export function issueCode(
  { keys, clock }: Context,
  { connectionId, redirectUri, challenge }: Omit<Code, "expiresAt">,
) {
  const code: Code = { connectionId, redirectUri, challenge, expiresAt: clock.now() + CODE_LIFETIME };
  return sealText(keys, CODE, code);
}

export function digestOfClient({ keys }: Context, clientId: string): string {
  return keys.digest("token", clientId);
}

/** The token endpoint. */
export async function grantTokens(context: Context, form: Form) {
  const type = form.required("grant_type");
  if (type !== "authorization_code" && type !== "refresh_token") {
    throw oauthError("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.");
  }
  if (!isOwnResource(context.site, form.optional("resource"))) {
    throw oauthError("invalid_target", `resource must be ${mcpUrl(context.site)}.`);
  }
  const spent =
    type === "refresh_token" ? readRefreshToken(context, form.required(type)) : readCode(context, form);
  const connection =
    spent && (await rotate(context, spent, digestOfClient(context, form.required("client_id"))));
  if (!connection) {
    throw oauthError(
      "invalid_grant",
      "The grant is unknown, used, expired or revoked, or does not fit this request.",
    );
  }

  const { id: connectionId, generation } = connection;
  const now = context.clock.now();
  const expiresAt = Math.min(now + ACCESS_LIFETIME, connection.expiresAt.getTime());
  const { version } = await context.db.installation.findFirstOrThrow({ select: { version: true } });
  return {
    token_type: "Bearer",
    access_token: signAccessToken(context, { connectionId, expiresAt, version }),
    expires_in: Math.floor((expiresAt - now) / SECOND),
    refresh_token: signRefreshToken(context, { connectionId, generation }),
    scope: MCP_SCOPE,
  };
}

/** RFC 7009. Either token ends the whole connection, and one that is unknown is no error. */
export async function revokeToken(context: Context, form: Form): Promise<void> {
  const token = form.required("token");
  const id = (readRefreshToken(context, token) ?? readAccessToken(context, token))?.connectionId;
  if (id && (await context.db.connection.count({ where: { id } })))
    await end(context, id, "revoked by the client");
}

/** A code is spent as the refresh token of generation 0. */
function readCode({ keys, clock }: Context, form: Form): RefreshToken | undefined {
  const code = openText<Code>(keys, CODE, form.required("code"));
  const challenge = createHash("sha256").update(form.required("code_verifier")).digest("base64url");
  if (!code || code.expiresAt <= clock.now() || code.challenge !== challenge) return undefined;
  // OAuth 2.1 no longer has clients repeat it.
  const redirectUri = form.optional("redirect_uri") ?? code.redirectUri;
  return redirectUri === code.redirectUri ? { connectionId: code.connectionId, generation: 0 } : undefined;
}

/** One conditional update spends the grant. If it was spent before, two parties hold it, and the connection ends for both. */
async function rotate(context: Context, { connectionId: id, generation }: RefreshToken, clientHash: string) {
  const { db, clock } = context;
  const now = new Date(clock.now());
  const standing = { id, clientHash, expiresAt: { gt: now } };
  const [rotated] = await db.connection.updateManyAndReturn({
    where: { ...standing, generation },
    data: { generation: generation + 1, refreshedAt: now },
  });
  if (rotated) return rotated;

  const current = await db.connection.findUnique({ where: standing });
  if (!current) return undefined;
  const isJustSpent = now.getTime() - Number(current.refreshedAt) < REFRESH_OVERLAP;
  if (generation > 0 && current.generation === generation + 1 && isJustSpent) return current;
  await end(context, id, "token reused");
}

async function end(context: Context, id: string, cause: EndCause): Promise<void> {
  await applyChange(context, systemActor, (change) => endConnections(change, { id }, cause));
}
