import { z } from "zod";
import { requireSession, type Viewer } from "@/lib/auth/sessions";
import { faultOf } from "@/lib/connectors/connector";
import { configuredServer, discoverServer } from "@/lib/connectors/oauth/discover";
import {
  type AuthorizationServer,
  authorizationUrlOf,
  type CodeRequest,
  isFromIssuer,
  redeemCode,
} from "@/lib/connectors/oauth/grant";
import { codeSettingsOf } from "@/lib/connectors/oauth/settings";
import { knownCode, refusalError } from "@/lib/connectors/oauth/token-endpoint";
import type { Context } from "@/lib/context";
import { authorize } from "@/lib/core/actor";
import { MINUTE } from "@/lib/core/clock";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { newToken } from "@/lib/crypto/tokens";
import type { Transaction } from "@/lib/db/client";
import { parseStored } from "@/lib/json/stored";
import { applyChange } from "@/lib/records/change";
import { openSettings } from "../source-settings";
import { accountChoice, redirectUriOf } from "./manage";
import { openGrant, sealGrant, termsOf } from "./store";

const SIGN_IN_LASTS = 10 * MINUTE;

type Person = Pick<Viewer, "actor" | "sessionId">;
type CodeSource = Awaited<ReturnType<typeof readSource>>;

interface SignIn extends CodeRequest {
  personal: boolean;
  terms: string;
}

const callback = z.object({
  /** The name in the address that the browser came back to. */
  source: z.string(),
  state: z.string("is missing. Start again with Connect"),
  code: z.string().optional(),
  iss: z.string().optional(),
  error: z.string().optional(),
});

const boundTo = (sourceId: string, sessionId: string) => `sign-in of ${sessionId} at ${sourceId}`;
const refuse = (message: string) => new GatehouseError("INVALID_REQUEST", message);

/** Returns the address at which the person signs in. Only they can finish, and only while this session stands. */
export async function startSignIn(
  context: Context,
  { actor, sessionId }: Person,
  input: unknown,
): Promise<string> {
  const { db, keys, clock } = context;
  const { sourceId, personal } = parseInput(accountChoice, input);
  if (!personal) authorize(actor, "manage the catalog");
  const source = await readSource(context, db, sourceId);
  if (personal && source.auth.accounts !== "perUser")
    throw refuse("This source has one account for everyone.");

  const redirectUri = redirectUriOf(context.site, source.name);
  const server = await serverOf(context, source, { personal, redirectUri });
  const signIn: SignIn = { server, redirectUri, verifier: newToken("pkce"), personal, terms: source.terms };
  const state = newToken("state");
  const row = {
    stateHash: keys.digest("token", state),
    sealedRequest: keys.seal(boundTo(sourceId, sessionId), JSON.stringify(signIn)),
    expiresAt: new Date(clock.now() + SIGN_IN_LASTS),
  };
  const key = { sessionId, sourceId };
  await db.sourceSignIn.upsert({
    where: { sessionId_sourceId: key },
    create: { ...key, ...row },
    update: row,
  });
  return authorizationUrlOf(signIn, source.auth, state);
}

/** Takes the query that the authorization server sent the browser back with. It works once. */
export async function finishSignIn(context: Context, person: Person, input: unknown) {
  const { actor, sessionId } = person;
  const answer = parseInput(callback, input);
  const { sourceId, ...signIn } = await takeSignIn(context, actor.id, answer.state);
  const source = await readUnchanged(context, context.db, sourceId, signIn);

  // Each source has its own redirect URI, so one's server cannot obtain the code of another's.
  if (answer.source !== source.name || !isFromIssuer(signIn.server, answer.iss))
    throw refuse("The answer came from another authorization server than the one that was asked.");
  if (!answer.code)
    throw refuse(
      `The authorization server did not grant access (${knownCode(answer.error ?? "") ?? "no code"}).`,
    );
  if (!signIn.personal) authorize(actor, "manage the catalog");

  const { tokens, refusal } = await redeemCode(context.clock, source.auth, signIn, answer.code).catch(
    explain,
  );
  if (!tokens) return explain(refusalError(refusal, "the code"));

  await applyChange(context, actor, async (change) => {
    const { db, now, record } = change;
    // The person may have been disabled, or the source moved, while the code was being redeemed.
    await requireSession(change, sessionId);
    await readUnchanged(context, db, sourceId, signIn);

    const userId = signIn.personal ? actor.id : null;
    const account = { id: newId("acct", now.getTime()), sourceId, userId };
    const sealedGrant = sealGrant(context.keys, account, { ...tokens, server: signIn.server });
    await db.sourceAccount.deleteMany({ where: { sourceId, userId } });
    await db.sourceAccount.create({
      data: { ...account, sealedGrant, connectedBy: actor.id, connectedAt: now },
    });
    record({ kind: "source.account_connected", data: { sourceId, name: source.name, userId } });
  });
  if (!signIn.personal) await context.sources.checkNow(sourceId);
  return { sourceId, personal: signIn.personal };
}

/** Someone who opened the console as `localhost` comes back to the public URL, and so in another session. */
async function takeSignIn({ db, keys, clock }: Context, userId: string, state: string) {
  const where = {
    session: { userId },
    stateHash: keys.digest("token", state),
    expiresAt: { gt: new Date(clock.now()) },
  };
  const row = await db.sourceSignIn.findFirst({ where });
  if (!row || (await db.sourceSignIn.deleteMany({ where })).count === 0)
    throw refuse("This sign-in was not started by you, was already used, or has expired. Start again.");
  const { sourceId, sessionId, sealedRequest } = row;
  return { sourceId, ...parseStored<SignIn>(keys.open(boundTo(sourceId, sessionId), sealedRequest)) };
}

/** Only an admin's sign-in discovers and registers. People then sign in where the admin did. */
async function serverOf(
  { db, keys, clock }: Context,
  { id, auth, mcpUrl }: CodeSource,
  { personal, redirectUri }: { personal: boolean; redirectUri: string },
): Promise<AuthorizationServer> {
  const configured = configuredServer(auth, mcpUrl);
  if (configured) return configured;
  if (!personal) return discoverServer(clock, auth, { url: mcpUrl ?? "", redirectUri }).catch(explain);

  const own = openGrant(keys, await db.sourceAccount.findFirst({ where: { sourceId: id, userId: null } }));
  if (!own) throw refuse("An admin must connect this source first, on its page in the catalog.");
  return own.server;
}

async function readSource({ keys }: Context, db: Transaction, id: string) {
  const source = await db.source.findUnique({ where: { id } });
  const settings = source && openSettings(keys, source);
  const auth = settings && codeSettingsOf(settings);
  if (!auth) throw notFound("source that takes accounts");
  const mcpUrl = settings.kind === "mcp" ? settings.url : undefined;
  return { id, name: source.name, auth, mcpUrl, terms: termsOf(settings) };
}

async function readUnchanged(context: Context, db: Transaction, id: string, { terms }: SignIn) {
  const source = await readSource(context, db, id);
  if (source.terms !== terms) throw refuse("The source's settings changed meanwhile. Start again.");
  return source;
}

function explain(error: unknown): never {
  throw refuse(faultOf(error).message);
}
