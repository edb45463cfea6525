import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError, notFound } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import type { User } from "@/lib/db/generated/client";
import type { Change } from "@/lib/records/change";
import { endAccessOf } from "./end-access";
import { issueLink } from "./links";
import { adminsWhoCanSignIn, readSso, refuseIfPasswordsAreOff } from "./sso-settings";
import { emailAddress, groupNames, personName, roleName, rowId } from "./user-fields";

const invitation = z.strictObject({
  email: emailAddress,
  name: personName,
  role: roleName,
  groups: groupNames.default([]),
});

const userUpdate = z.strictObject({
  id: rowId,
  name: personName.optional(),
  role: roleName.optional(),
  groups: groupNames.optional(),
});

/** Returns the link at which the person chooses a password. Gatehouse sends no mail. */
export async function inviteUser(change: Change, input: unknown): Promise<{ id: string; link: string }> {
  authorize(change.actor, "manage users");
  const person = parseInput(invitation, input);
  const { context, db, now } = change;
  await refuseIfPasswordsAreOff(change);
  await refuseTakenEmail(db, person.email);

  const id = newId("usr", now.getTime());
  await db.user.create({ data: { id, ...person, createdAt: now } });
  change.record({ kind: "user.invited", data: { userId: id, role: person.role, groups: person.groups } });
  return { id, link: await issueLink(context, db, { purpose: "invitation", userId: id }) };
}

export async function updateUser(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage users");
  const { id, ...wanted } = parseInput(userUpdate, input);
  const user = await findUser(change, id);
  const { name = user.name, role = user.role, groups = user.groups } = wanted;
  if (role !== "admin") await keepAnAdmin(change, user);

  await change.db.user.update({ where: { id }, data: { name, role, groups } });
  if (name !== user.name) change.record({ kind: "user.renamed", data: { userId: id } });
  if (role !== user.role) {
    change.record({ kind: "user.role_changed", data: { userId: id, from: user.role, to: role } });
  }
  if (groups.join() !== user.groups.join()) {
    change.record({ kind: "user.groups_changed", data: { userId: id, from: user.groups, to: groups } });
  }
}

/** Disabling ends the person's links, sessions, API tokens and connections for good. Agents with a token keep working. */
export async function setUserDisabled(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage users");
  const { id, disabled } = parseInput(z.strictObject({ id: rowId, disabled: z.boolean() }), input);
  const user = await findUser(change, id);
  if (disabled === (user.disabledAt !== null)) return;
  if (disabled) await keepAnAdmin(change, user);

  await change.db.user.update({ where: { id }, data: { disabledAt: disabled ? change.now : null } });
  change.record({ kind: disabled ? "user.disabled" : "user.enabled", data: { userId: id } });
  if (disabled) {
    await change.db.passwordLink.deleteMany({ where: { userId: id } });
    await endAccessOf(change, id);
  }
}

export async function refuseTakenEmail(db: Change["db"], email: string): Promise<void> {
  if (await db.user.findUnique({ where: { email } })) {
    throw new GatehouseError("CONFLICT", "email: there is already a user with this address");
  }
}

export async function findUser(change: Change, id: string): Promise<User> {
  const user = await change.db.user.findUnique({ where: { id } });
  if (!user) throw notFound("user");
  return user;
}

export async function isLastAdmin({ db, context }: Change, id: string): Promise<boolean> {
  const where = adminsWhoCanSignIn((await readSso(db, context.keys))?.settings.issuer);
  const admins = await db.user.findMany({ where, select: { id: true }, take: 2 });
  return admins.length === 1 && admins[0]?.id === id;
}

export async function keepAnAdmin(change: Change, leaving: User): Promise<void> {
  if (await isLastAdmin(change, leaving.id)) {
    throw new GatehouseError("CONFLICT", "This is the last active admin. Make someone else an admin first.");
  }
}
