import { cancelCallsOf, updatePerson } from "@/lib/agents/personal";
import { endAccessOf } from "@/lib/auth/end-access";
import { isLastAdmin } from "@/lib/auth/manage-users";
import { type Client, openSession } from "@/lib/auth/sign-in";
import type { SsoSettings } from "@/lib/auth/sso-settings";
import type { Context } from "@/lib/context";
import { systemActor } from "@/lib/core/actor";
import { newId } from "@/lib/core/ids";
import type { User } from "@/lib/db/generated/client";
import { applyChange, type Change } from "@/lib/records/change";
import { type Identity, type Standing, standingOf } from "./identity";
import type { Refusal } from "./refusals";

const NO_STANDING: Standing = { role: "member", groups: [] };

export interface Arrival extends Client {
  /** The user whose session the browser already has, which proves that account to be theirs. */
  signedInAs?: string;
}

/** Opens a session for someone whom the provider has signed in, and brings their account in line with their groups. */
export async function admit(
  context: Context,
  settings: SsoSettings,
  identity: Identity,
  arrival: Arrival,
): Promise<{ sessionId: string } | { refusal: Refusal }> {
  if (identity.issuer !== settings.issuer) {
    context.log.info("Single sign-on was refused: the ID token's issuer is not the one that is set.");
    return { refusal: "provider" };
  }
  if (identity.groups.length === 0 && settings.mappings.some(({ group }) => group !== "*"))
    context.log.info(`Single sign-on: the provider sent no groups in the claim ${settings.groupsClaim}.`);
  const standing = standingOf(settings, identity.groups);
  const user = await applyChange(context, systemActor, (change) =>
    findAccount(change, identity, standing, arrival),
  );
  if (typeof user === "string") return { refusal: user };

  const sessionId = await openSession(context, user, arrival);
  return sessionId ? { sessionId } : { refusal: "disabled" };
}

async function findAccount(
  change: Change,
  identity: Identity,
  standing: Standing | undefined,
  arrival: Arrival,
): Promise<User | Refusal> {
  const { issuer, subject } = identity;
  const known = await change.db.user.findUnique({ where: { issuer_subject: { issuer, subject } } });
  const user = known ?? (standing ? await linkOrCreate(change, identity, standing, arrival) : "group");
  if (typeof user === "string") return user;
  if (user.disabledAt) return "disabled";

  // A wrong mapping must not leave Gatehouse with nobody who can correct it.
  const staysAdmin = await isLastAdmin(change, user.id);
  const { role, groups, team: name } = standing ?? NO_STANDING;
  const team = name ? await change.db.team.findUnique({ where: { name } }) : undefined;
  const fields = { name: identity.name, role: staysAdmin ? "admin" : role, groups, teamId: team?.id ?? null };
  await updatePerson(change, { id: user.id, ...fields });
  await followEmail(change, user, identity);
  if (standing || staysAdmin) return user;

  await endAccessOf(change, user.id);
  await cancelCallsOf(change, user.id);
  return "group";
}

async function linkOrCreate(
  { db, now, record }: Change,
  { issuer, subject, email, isEmailVerified, name }: Identity,
  { role }: Standing,
  { signedInAs }: Arrival,
): Promise<User | Refusal> {
  if (!email) return "email";
  const holder = await db.user.findUnique({ where: { email } });
  // They asked to link their account. A second one would count as another person among approvers.
  if (signedInAs && holder?.id !== signedInAs) return "address";
  if (!holder) {
    const id = newId("usr", now.getTime());
    record({ kind: "user.joined", data: { userId: id, role } });
    return db.user.create({
      data: { id, email, name: name ?? email, role, issuer, subject, createdAt: now },
    });
  }

  // Addresses are handed on when people leave, so one that is linked never passes to another subject.
  if (holder.issuer === issuer) return "taken";
  if (!isEmailVerified && !signedInAs) return "unverified";
  if (holder.disabledAt) return "disabled";
  record({ kind: "user.linked", data: { userId: holder.id } });
  await db.passwordLink.deleteMany({ where: { userId: holder.id } });
  return db.user.update({ where: { id: holder.id }, data: { issuer, subject } });
}

async function followEmail({ db, record }: Change, user: User, { email, isEmailVerified }: Identity) {
  if (!email || !isEmailVerified || (await db.user.count({ where: { email } })) > 0) return;
  await db.user.update({ where: { id: user.id }, data: { email } });
  record({ kind: "user.email_changed", data: { userId: user.id } });
}
