import { z } from "zod";
import type { Context } from "@/lib/context";
import { authorize } from "@/lib/core/actor";
import { DAY } from "@/lib/core/clock";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { applyChange, type Change } from "@/lib/records/change";
import { endAccessOf } from "./end-access";
import { findLink, issueLink, linkToken, unusableLink } from "./links";
import { LONGEST_PASSWORD, newPassword } from "./password-rules";
import { hashPassword, verifyPassword } from "./passwords";
import { endSessionsOf, requireSession, type Viewer } from "./sessions";
import { refuseIfPasswordsAreOff } from "./sso-settings";
import { forgetFailures, throttled } from "./throttle";
import { emailAddress } from "./user-fields";

const linkUse = z.strictObject({ token: linkToken, password: newPassword });
const passwordChange = z.strictObject({ current: z.string().max(LONGEST_PASSWORD), password: newPassword });

/**
 * `link` is where the person chooses a password. A reset often follows a theft, so their old password and all
 * that it opened end at once. An admin's own stay until the link is used, lest they lock themselves out.
 */
export async function resetPassword(
  change: Change,
  input: unknown,
): Promise<{ userId: string; link: string }> {
  const { context, db, actor, now } = change;
  authorize(actor, "manage users");
  const { email } = parseInput(z.strictObject({ email: emailAddress }), input);
  const user = await db.user.findUnique({ where: { email } });
  if (!user) throw notFound("user");
  if (user.disabledAt) throw new GatehouseError("CONFLICT", "This user is disabled. Enable them first.");

  // The command line is the way back in when passwords are off and the identity provider fails.
  const rescuedUntil = actor.via === "cli" ? new Date(now.getTime() + DAY) : null;
  if (!rescuedUntil) await refuseIfPasswordsAreOff(change);

  change.record({ kind: "user.password_reset", data: { userId: user.id } });
  if (user.id !== actor.id) {
    await db.user.update({ where: { id: user.id }, data: { passwordHash: null, rescuedUntil } });
    await endAccessOf(change, user.id);
  }
  return { userId: user.id, link: await issueLink(context, db, { purpose: "reset", userId: user.id }) };
}

/** Tells whoever holds a link which account it is for, without using it up. A set-up link has none. */
export async function describeLink(context: Context, input: unknown): Promise<{ email: string | null }> {
  const { token } = parseInput(z.strictObject({ token: linkToken }), input);
  const { user } = await findLink(context, context.db, token);
  return { email: user?.email ?? null };
}

export async function setPasswordByLink(context: Context, input: unknown): Promise<void> {
  const { token, password } = parseInput(linkUse, input);
  // Checked before the costly hash, and again in the change, where a race is decided.
  const { user } = await findLink(context, context.db, token);
  if (!user) throw unusableLink();
  const passwordHash = await hashPassword(password);

  await applyChange(context, { id: user.id, role: user.role, via: "console" }, async (change) => {
    await findLink(context, change.db, token);
    await storePassword(change, passwordHash);
    await endAccessOf(change, user.id);
    await forgetFailures(context, change.db, user.email);
  });
}

/** Ends the person's other sessions. A wrong current password counts as a failed sign-in. */
export async function changeOwnPassword(context: Context, viewer: Viewer, input: unknown): Promise<void> {
  const { current, password } = parseInput(passwordChange, input);
  const confirmed = await throttled(context, { email: viewer.email }, async () => {
    const user = await context.db.user.findUnique({ where: { id: viewer.actor.id } });
    return (await verifyPassword(current, user?.passwordHash)) || undefined;
  });
  if (!confirmed) throw new GatehouseError("INVALID_REQUEST", "current: this is not your current password");
  const passwordHash = await hashPassword(password);

  await applyChange(context, viewer.actor, async (change) => {
    await requireSession(change, viewer.sessionId);
    await storePassword(change, passwordHash);
    await endSessionsOf(change, viewer.actor.id, viewer.sessionId);
  });
}

async function storePassword(change: Change, passwordHash: string): Promise<void> {
  const userId = change.actor.id;
  await change.db.user.update({ where: { id: userId }, data: { passwordHash } });
  await change.db.passwordLink.deleteMany({ where: { userId } });
  change.record({ kind: "user.password_set", data: { userId } });
}
