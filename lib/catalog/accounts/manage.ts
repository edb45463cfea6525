import { z } from "zod";
import { codeSettingsOf, needsOwnAccount } from "@/lib/connectors/oauth/settings";
import type { Context, Site } from "@/lib/context";
import { type Actor, authorize, may } from "@/lib/core/actor";
import { notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import type { SourceAccount } from "@/lib/db/generated/client";
import type { Change } from "@/lib/records/change";
import { openSettings } from "../source-settings";

/** `personal` is the account of whoever asks. Otherwise it is the source's own. */
export const accountChoice = z.strictObject({
  sourceId: z.string().regex(/^\w*$/, "is not a source's id"),
  personal: z.boolean(),
});

export interface AccountView {
  sourceId: string;
  sourceName: string;
  personal: boolean;
  status: "none" | "connected" | "lapsed";
  connectedAt?: Date;
}

export interface SourceAccountView extends AccountView {
  isPerUser: boolean;
  /** Whether no call works without it. */
  isNeeded: boolean;
  connectedBy?: string;
  /** How many people have a working account of their own. */
  people: number;
  /** For a client that is registered by hand. */
  redirectUri?: string;
}

export function redirectUriOf(site: Site, sourceName: string): string {
  return `${site.url}/oauth/callback/${sourceName}`;
}

/** Undefined for a source that takes no accounts. */
export async function findSourceAccount(
  { db, keys, site }: Context,
  actor: Actor,
  sourceId: string,
): Promise<SourceAccountView | undefined> {
  authorize(actor, "see the catalog");
  const source = await db.source.findUnique({ where: { id: sourceId } });
  const auth = source && codeSettingsOf(openSettings(keys, source));
  if (!auth) return undefined;

  const own = await db.sourceAccount.findFirst({ where: { sourceId, userId: null } });
  const admin = own && (await db.user.findUnique({ where: { id: own.connectedBy } }));
  return {
    ...viewOf(source, own, false),
    isPerUser: auth.accounts === "perUser",
    isNeeded: needsOwnAccount(source.kind, auth),
    connectedBy: admin?.name,
    people: await db.sourceAccount.count({
      where: { sourceId, userId: { not: null }, sealedGrant: { not: null } },
    }),
    redirectUri: auth.clientId && redirectUriOf(site, source.name),
  };
}

/** The per-user sources that this person has connected, or has a use for. In order of name. */
export async function listOwnAccounts(context: Context, actor: Actor): Promise<AccountView[]> {
  const { sources, tools, agents } = await context.snapshots.confirmed();
  const accounts = await context.db.sourceAccount.findMany({ where: { userId: actor.id } });
  const ownAgents = [...agents.values()].filter(({ ownerId }) => ownerId === actor.id);
  const isGranted = (id: string) =>
    tools.some(
      ({ sourceId, exposedName }) =>
        sourceId === id && ownAgents.some(({ whitelist }) => whitelist.covers(exposedName)),
    );

  return sources
    .filter((source) => codeSettingsOf(openSettings(context.keys, source))?.accounts === "perUser")
    .map((source) =>
      viewOf(
        source,
        accounts.find(({ sourceId }) => sourceId === source.id),
        true,
      ),
    )
    .filter(
      ({ sourceId, status }) => status !== "none" || may(actor, "see the catalog") || isGranted(sourceId),
    )
    .sort((a, b) => a.sourceName.localeCompare(b.sourceName));
}

export async function disconnectAccount(change: Change, input: unknown): Promise<void> {
  const { sourceId, personal } = parseInput(accountChoice, input);
  if (!personal) authorize(change.actor, "manage the catalog");
  const userId = personal ? change.actor.id : null;
  const account = await change.db.sourceAccount.findFirst({
    where: { sourceId, userId },
    select: { id: true, source: { select: { name: true } } },
  });
  if (!account) throw notFound("account");

  await change.db.sourceAccount.delete({ where: { id: account.id } });
  change.record({
    kind: "source.account_disconnected",
    data: { sourceId, name: account.source.name, userId },
  });
}

function viewOf(
  source: { id: string; name: string },
  account: SourceAccount | null | undefined,
  personal: boolean,
): AccountView {
  const view = { sourceId: source.id, sourceName: source.name, personal };
  if (!account) return { ...view, status: "none" };
  return { ...view, status: account.sealedGrant ? "connected" : "lapsed", connectedAt: account.connectedAt };
}
