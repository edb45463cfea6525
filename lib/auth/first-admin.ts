import { z } from "zod";
import type { Context } from "@/lib/context";
import { newId } from "@/lib/core/ids";
import { parseInput } from "@/lib/core/input";
import { applyChange } from "@/lib/records/change";
import { findLink, hasAdmin, issueLink, linkToken, unusableLink } from "./links";
import { refuseTakenEmail } from "./manage-users";
import { newPassword } from "./password-rules";
import { hashPassword } from "./passwords";
import { emailAddress, personName } from "./user-fields";

const firstAdmin = z.strictObject({
  token: linkToken,
  name: personName,
  email: emailAddress,
  password: newPassword,
});

export async function needsFirstAdmin(context: Context): Promise<boolean> {
  return !(await hasAdmin(context.db));
}

/** Earlier links stay good, since each replica prints its own. All of them end when one is used. */
export async function createFirstAdminLink(context: Context): Promise<string | undefined> {
  if (await needsFirstAdmin(context)) return issueLink(context, context.db, { purpose: "setup" });
}

export async function createFirstAdmin(context: Context, input: unknown): Promise<void> {
  const { token, password, ...person } = parseInput(firstAdmin, input);
  // Checked before the costly hash, and again in the change, where a race is decided.
  if ((await findLink(context, context.db, token)).user) throw unusableLink();
  const passwordHash = await hashPassword(password);

  const id = newId("usr", context.clock.now());
  await applyChange(context, { id, role: "admin", via: "console" }, async ({ db, now, record }) => {
    await findLink(context, db, token);
    await refuseTakenEmail(db, person.email);
    await db.passwordLink.deleteMany({ where: { userId: null } });
    await db.user.create({ data: { id, ...person, role: "admin", passwordHash, createdAt: now } });
    record({ kind: "user.created", data: { userId: id, role: "admin" } });
  });
}
