import { z } from "zod";
import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import { GatehouseError } from "@/lib/core/errors";
import { newToken } from "@/lib/crypto/tokens";
import type { Transaction } from "@/lib/db/client";

const purposes = {
  setup: { path: "/setup", lifetime: DAY },
  invitation: { path: "/set-password", lifetime: 7 * DAY },
  reset: { path: "/set-password", lifetime: DAY },
};

export const linkToken = z.string().max(200);

/**
 * Returns the URL of a one-time link, which replaces the user's earlier ones. Its token is in the fragment,
 * which a browser sends to no server: it reaches no access log and no Referer.
 */
export async function issueLink(
  context: Context,
  db: Transaction,
  { purpose, userId }: { purpose: keyof typeof purposes; userId?: string },
): Promise<string> {
  const { path, lifetime } = purposes[purpose];
  const token = newToken("ghl");
  if (userId) await db.passwordLink.deleteMany({ where: { userId } });
  await db.passwordLink.create({
    data: {
      tokenHash: context.keys.digest("token", token),
      userId,
      expiresAt: new Date(context.clock.now() + lifetime),
    },
  });
  return `${context.site.url}${path}#${token}`;
}

/** Finds a link that can still be used, and leaves it so. A set-up link has no user. */
export async function findLink(context: Context, db: Transaction, token: string) {
  const link = await db.passwordLink.findUnique({
    where: {
      tokenHash: context.keys.digest("token", token),
      expiresAt: { gt: new Date(context.clock.now()) },
    },
    include: { user: true },
  });
  const usable = link && (link.user ? !link.user.disabledAt : !(await hasAdmin(db)));
  if (!usable) throw unusableLink();
  return link;
}

/** Single sign-on can let others in before the first admin. */
export async function hasAdmin(db: Transaction): Promise<boolean> {
  return (await db.user.findFirst({ where: { role: "admin" }, select: { id: true } })) !== null;
}

export function unusableLink(): GatehouseError {
  return new GatehouseError("NOT_FOUND", "This link has been used, has expired or is incomplete.");
}
