import { z } from "zod";
import { ensurePersonalAgent, findPersonalAgent } from "@/lib/agents/personal";
import { endConnections } from "@/lib/auth/connections";
import { isOwnResource, mcpUrl } from "@/lib/auth/mcp-resource";
import { requireSession, type Viewer } from "@/lib/auth/sessions";
import type { Context } from "@/lib/context";
import { DAY, MINUTE } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { applyChange, type Change } from "@/lib/records/change";
import { findClient } from "./clients";
import { digestOfClient, issueCode } from "./grants";
import { fetchPublicJson } from "./public-fetch";
import { destinationOf, isRegistered } from "./redirect-uris";
import { openText, sealText } from "./sealed-text";

/** Then the person consents again, and so has to be able to sign in. */
export const CONNECTION_DAYS = 30;
const MOST_CONNECTIONS = 25;
const TIME_TO_ANSWER = 30 * MINUTE;

const authorizationRequest = z.object({
  response_type: z.literal("code", "must be code"),
  client_id: z.string("is required").max(2000),
  redirect_uri: z.string("is required").max(2000),
  code_challenge: z.string("is required").regex(/^[\w-]{43}$/, "must be a SHA-256 digest in base64url"),
  code_challenge_method: z.literal("S256", "must be S256"),
  state: z.string().max(2000).optional(),
  resource: z.string().optional(),
});

const answer = z.strictObject({ ticket: z.string().max(20_000), allow: z.boolean() });

/** The request as it was checked and shown. Only the session that saw it can answer it. */
interface Ticket {
  clientHash: string;
  clientName: string;
  redirectUri: string;
  challenge: string;
  state?: string;
  expiresAt: number;
}

export interface ConsentView {
  ticket: string;
  clientName: string;
  publisher?: string;
  destination: string;
  isLocal: boolean;
  team?: string;
  /** The grants that the client would act under. */
  grants: string[];
}

/**
 * Checks an authorization request for someone who is signed in, so strangers cannot make Gatehouse fetch anything.
 * A faulty one is refused on the page and never by a redirect, since anyone can register any address.
 */
export async function askConsent(
  context: Context,
  viewer: Viewer,
  query: unknown,
  fetchJson: (url: URL) => Promise<unknown> = fetchPublicJson,
): Promise<ConsentView> {
  const { client_id, redirect_uri, code_challenge, state, resource } = parseInput(
    authorizationRequest,
    query,
  );
  if (!isOwnResource(context.site, resource)) {
    throw new GatehouseError("INVALID_REQUEST", `resource: must be ${mcpUrl(context.site)}`);
  }
  const { name: clientName, redirectUris, publisher } = await findClient(context, client_id, fetchJson);
  if (!isRegistered(redirect_uri, redirectUris)) {
    throw new GatehouseError(
      "INVALID_REQUEST",
      "redirect_uri: is not one that the client has registered, or is not safe",
    );
  }

  const ticket: Ticket = {
    clientHash: digestOfClient(context, client_id),
    clientName,
    redirectUri: redirect_uri,
    challenge: code_challenge,
    state,
    expiresAt: context.clock.now() + TIME_TO_ANSWER,
  };
  return {
    ticket: sealText(context.keys, boundTo(viewer), ticket),
    clientName,
    publisher,
    ...destinationOf(redirect_uri),
    ...(await grantsOf(context, viewer.actor.id)),
  };
}

/** Returns the URL that takes the answer back to the client. */
export async function answerConsent(context: Context, viewer: Viewer, input: unknown): Promise<string> {
  const { allow, ...given } = parseInput(answer, input);
  const ticket = openText<Ticket>(context.keys, boundTo(viewer), given.ticket);
  if (!ticket || ticket.expiresAt <= context.clock.now()) {
    throw new GatehouseError("NOT_FOUND", "This request has expired. Start again from your client.");
  }

  const url = new URL(ticket.redirectUri);
  if (allow) {
    const connectionId = await applyChange(context, viewer.actor, (change) =>
      connect(change, viewer, ticket),
    );
    url.searchParams.set("code", issueCode(context, { connectionId, ...ticket }));
  } else {
    url.searchParams.set("error", "access_denied");
  }
  if (ticket.state !== undefined) url.searchParams.set("state", ticket.state);
  url.searchParams.set("iss", context.site.url);
  return url.href;
}

async function connect(change: Change, viewer: Viewer, { clientHash, clientName, redirectUri }: Ticket) {
  const { db, now } = change;
  await requireSession(change, viewer.sessionId);
  const agentId = await ensurePersonalAgent(change);

  await db.connection.deleteMany({ where: { agentId, expiresAt: { lte: now } } });
  const idlest = await db.connection.findMany({
    where: { agentId },
    orderBy: { refreshedAt: { sort: "desc", nulls: "last" } },
    skip: MOST_CONNECTIONS - 1,
  });
  await endConnections(change, { id: { in: idlest.map(({ id }) => id) } }, "too many");

  const id = newId("con", now.getTime());
  const { destination } = destinationOf(redirectUri);
  const expiresAt = new Date(now.getTime() + CONNECTION_DAYS * DAY);
  await db.connection.create({
    data: { id, agentId, clientHash, clientName, destination, createdAt: now, expiresAt },
  });
  change.record({ kind: "agent.connected", agentId, data: { connectionId: id, destination } });
  return id;
}

async function grantsOf(
  { db, clock }: Context,
  userId: string,
): Promise<Pick<ConsentView, "team" | "grants">> {
  const { team } = await db.user.findUniqueOrThrow({ where: { id: userId }, select: { team: true } });
  const agent = await findPersonalAgent({ db }, userId);
  const grants = await db.grant.findMany({
    where: { OR: [{ teamId: team?.id ?? "" }, { agentId: agent?.id ?? "" }] },
    orderBy: { pattern: "asc" },
  });
  const current = grants.filter(({ expiresAt }) => !expiresAt || expiresAt.getTime() > clock.now());
  return { team: team?.name, grants: [...new Set(current.map(({ pattern }) => pattern))] };
}

function boundTo({ sessionId }: Viewer): string {
  return `consent in ${sessionId}`;
}
