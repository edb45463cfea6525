import { expect, it } from "vitest";
import { createResetLink } from "@/lib/agents/personal";
import { adminTokenActor } from "@/lib/core/actor";
import { startGate } from "@/test/gate";
import { addViewer, invite, outcomesOf } from "@/test/people";
import { inviteUser, setUserDisabled, updateUser } from "./manage-users";
import { findViewer } from "./sessions";
import { describeLink } from "./set-password";
import { getUser, listUsers, nameActors } from "./users";

const update = (gate, input) => gate.change((change) => updateUser(change, input));
const disable = (gate, id, disabled = true) =>
  gate.change((change) => setUserDisabled(change, { id, disabled }));

it("keeps the last active admin, even when two are removed at once", async () => {
  const gate = await startGate();
  const { actor: first } = await addViewer(gate, "admin");
  await invite(gate, "admin", "invited@example.com");

  await expect(disable(gate, first.id)).rejects.toThrow("last active admin");
  await expect(update(gate, { id: first.id, role: "auditor" })).rejects.toThrow("last active admin");

  const { actor: second } = await addViewer(gate, "admin", "second@example.com");
  const removals = [disable(gate, first.id), update(gate, { id: second.id, role: "member" })];
  expect(await outcomesOf(removals)).toEqual(["CONFLICT", "passed"]);
});

it("applies a new role to a standing session, and records changes without naming anyone", async () => {
  const gate = await startGate();
  const { actor, sessionId } = await addViewer(gate, "member");
  const edit = { id: actor.id, name: "Renamed", role: "approver", groups: [" Finance", "재무", "finance"] };

  await update(gate, edit);
  await update(gate, edit);

  expect((await findViewer(gate.context, sessionId)).actor.role).toBe("approver");
  expect((await getUser(gate.context, actor, actor.id)).groups).toEqual(["finance", "재무"]);
  const records = await gate.context.db.record.findMany({
    select: { kind: true, data: true },
    orderBy: { id: "asc" },
  });
  expect(records.map(({ kind }) => kind)).toEqual([
    "user.invited",
    "user.password_set",
    "session.started",
    "user.renamed",
    "user.role_changed",
    "user.groups_changed",
  ]);
  expect(JSON.stringify(records)).not.toMatch(/example\.com|The member|Renamed|ghl_/);
});

it("does not bring sessions or links back when a user is enabled again", async () => {
  const gate = await startGate();
  const { actor, sessionId } = await addViewer(gate, "member");
  const { id, token, email } = await invite(gate, "auditor");

  for (const userId of [actor.id, id]) await disable(gate, userId);
  await expect(createResetLink(gate.context, adminTokenActor, { email })).rejects.toThrow(
    "Enable them first",
  );
  for (const userId of [actor.id, id]) await disable(gate, userId, false);

  expect(await findViewer(gate.context, sessionId)).toBeUndefined();
  await expect(describeLink(gate.context, { token })).rejects.toThrow("This link");
});

it.each([
  [{ email: "MEMBER@example.com" }, "email: there is already a user"],
  [{ email: "no address" }, "email: must be an email address"],
  [{ name: "a\0b" }, "name: must not contain control characters"],
  [{ role: "owner" }, "role: "],
  [{ groups: ["two words"] }, "groups.0: each group"],
])("refuses an invitation with %j", async (fields, message) => {
  const gate = await startGate();
  await invite(gate, "member");
  const person = { name: "New", email: "new@example.com", role: "member", ...fields };
  await expect(gate.change((change) => inviteUser(change, person))).rejects.toThrow(message);
});

it("lists users by page and by filter, and names actors", async () => {
  const gate = await startGate();
  const { id } = await invite(gate, "member", "c_d@example.com");
  await invite(gate, "auditor", "a@example.com");
  await disable(gate, (await invite(gate, "member", "b@example.com")).id);
  const list = (query) => listUsers(gate.context, adminTokenActor, query);
  const found = async (query) => (await list(query)).items.map(({ email }) => email[0]).join("");

  expect(await found({ limit: 2 })).toBe("ab");
  expect(await found({ cursor: (await list({ limit: 2 })).next })).toBe("c");
  expect(await found({ role: "member", status: "pending" })).toBe("c");
  expect(await found({ search: "AUDITOR" })).toBe("a");
  expect(await found({ search: "_" })).toBe("c");

  const nameOf = await nameActors(gate.context, [id, "admin-token", null]);
  expect([id, "admin-token", "usr_gone"].map(nameOf)).toEqual(["The member", "Admin token", "usr_gone"]);
});
