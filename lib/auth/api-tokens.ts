import { z } from "zod";
import type { Context } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { DAY, MINUTE } from "@/lib/core/clock";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { newToken } from "@/lib/crypto/tokens";
import type { Change } from "@/lib/records/change";
import { type Scope, scopeNames, scopesOpenTo } from "./scopes";
import { requireSession, type Viewer } from "./sessions";
import { personName, rowId } from "./user-fields";

const PREFIX = "ghk";
const MOST_TOKENS = 50;
const NOTE_USE_EVERY = MINUTE;

const tokenRequest = z.strictObject({
  name: personName,
  scopes: z.array(z.enum(scopeNames)).min(1, "choose at least one"),
  days: z.number().int().min(1).max(365),
});

export interface ApiTokenView {
  id: string;
  name: string;
  scopes: string[];
  expiresAt: Date;
  lastUsedAt: Date | null;
}

/** The token is never shown again. Only a signed-in person makes one, so no token outlives its end through another. */
export async function createApiToken(
  change: Change,
  { sessionId }: Pick<Viewer, "sessionId">,
  input: unknown,
): Promise<{ id: string; token: string }> {
  const { context, db, actor, now } = change;
  const { name, days, ...wanted } = parseInput(tokenRequest, input);
  const scopes = scopeNames.filter((scope) => wanted.scopes.includes(scope));
  for (const scope of scopes) authorizeScope(actor, scope);
  await requireSession(change, sessionId);

  await db.apiToken.deleteMany({ where: { userId: actor.id, expiresAt: { lte: now } } });
  if ((await db.apiToken.count({ where: { userId: actor.id } })) >= MOST_TOKENS) {
    throw new GatehouseError("CONFLICT", `A person may have ${MOST_TOKENS} tokens. Revoke one first.`);
  }

  const id = newId("tok", now.getTime());
  const token = newToken(PREFIX);
  const tokenHash = context.keys.digest("token", token);
  const expiresAt = new Date(now.getTime() + days * DAY);
  await db.apiToken.create({
    data: { id, userId: actor.id, name, tokenHash, scopes, createdAt: now, expiresAt },
  });
  change.record({
    kind: "user.token_created",
    data: { userId: actor.id, tokenId: id, scopes, expiresAt: expiresAt.toISOString() },
  });
  return { id, token };
}

export async function listApiTokens(context: Context, actor: Actor, userId: string): Promise<ApiTokenView[]> {
  if (userId !== actor.id) authorize(actor, "see users");
  return context.db.apiToken.findMany({
    where: { userId, expiresAt: { gt: new Date(context.clock.now()) } },
    select: { id: true, name: true, scopes: true, expiresAt: true, lastUsedAt: true },
    orderBy: { id: "desc" },
  });
}

/** People revoke their own tokens. An admin revokes anyone's. */
export async function revokeApiToken(change: Change, input: unknown): Promise<void> {
  const { id } = parseInput(z.strictObject({ id: rowId }), input);
  const owner = may(change.actor, "manage users") ? {} : { userId: change.actor.id };
  if ((await revokeApiTokens(change, { id, ...owner })) === 0) throw notFound("token");
}

/** For changes that have already been authorised. Returns how many there were. */
export async function revokeApiTokens(change: Change, where: { id: string } | { userId: string }) {
  const tokens = await change.db.apiToken.findMany({ where });
  await change.db.apiToken.deleteMany({ where });
  for (const { id, userId } of tokens)
    change.record({ kind: "user.token_revoked", data: { userId, tokenId: id } });
  return tokens.length;
}

export function isApiToken(token: string): boolean {
  return token.startsWith(`${PREFIX}_`);
}

/** The token's owner, under the role that they have now. An operation with no scope is closed to every token. */
export async function actorOfApiToken(
  context: Context,
  token: string,
  scope: Scope | undefined,
): Promise<Actor> {
  const { db, keys, clock } = context;
  const now = new Date(clock.now());
  const found = await db.apiToken.findUnique({
    where: { tokenHash: keys.digest("token", token), user: { disabledAt: null } },
    include: { user: { select: { id: true, role: true } } },
  });
  if (!found) throw new GatehouseError("UNAUTHENTICATED", "This API token is unknown, or was revoked.");
  if (found.expiresAt <= now) throw new GatehouseError("UNAUTHENTICATED", "This API token has expired.");

  if (now.getTime() - (found.lastUsedAt?.getTime() ?? 0) >= NOTE_USE_EVERY) {
    await db.apiToken.updateMany({ where: { id: found.id }, data: { lastUsedAt: now } });
  }
  if (!scope || !found.scopes.includes(scope)) {
    throw new GatehouseError("FORBIDDEN", `This API token lacks the scope ${scope ?? "of this operation"}.`);
  }
  const actor: Actor = { ...found.user, via: "api" };
  authorizeScope(actor, scope);
  return actor;
}

function authorizeScope(actor: Actor, scope: Scope): void {
  if (!scopesOpenTo(actor).includes(scope)) {
    throw new GatehouseError("FORBIDDEN", `The ${actor.role} role may not use the scope ${scope}.`);
  }
}
