import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { expect, it, onTestFinished, vi } from "vitest";
import { createResetLink } from "@/lib/agents/personal";
import { adminTokenActor } from "@/lib/core/actor";
import { applyChange } from "@/lib/records/change";
import { startGate } from "@/test/gate";
import { addViewer, CLIENT, invite, PASSWORD } from "@/test/people";
import { setUserDisabled } from "./manage-users";
import { endSession, findViewer, listSessions, SESSION_LIFETIME, signOutEverywhere } from "./sessions";
import { signIn } from "./sign-in";

function spyOnScrypt() {
  const spy = vi.spyOn(crypto, "scrypt");
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return spy;
}

it("takes an address in any case, and records the session by ids alone", async () => {
  const gate = await startGate();
  const { actor } = await addViewer(gate, "member");

  const sessionId = await signIn(gate.context, { email: " Member@Example.com ", password: PASSWORD }, CLIENT);

  expect(await findViewer(gate.context, sessionId)).toMatchObject({ actor });
  expect((await listSessions(gate.context, actor, actor.id))[0].device).toBe("Firefox on Linux");
  const record = await gate.context.db.record.findFirst({ orderBy: { id: "desc" } });
  expect(record).toMatchObject({ kind: "session.started", actorId: actor.id });
  expect(record.data).toEqual({ userId: actor.id, sessionId, via: "console" });
});

it("gives a wrong password and an unknown, invited or disabled account the same answer after the same work", async () => {
  const gate = await startGate();
  await addViewer(gate, "member");
  await invite(gate, "auditor");
  const { actor } = await addViewer(gate, "approver");
  await gate.change((change) => setUserDisabled(change, { id: actor.id, disabled: true }));
  const scrypt = spyOnScrypt();

  for (const [name, password] of [
    ["member", "wrong"],
    ["nobody", PASSWORD],
    ["auditor", ""],
    ["approver", PASSWORD],
  ]) {
    scrypt.mockClear();
    await expect(
      signIn(gate.context, { email: `${name}@example.com`, password }, CLIENT),
    ).rejects.toMatchObject({
      code: "UNAUTHENTICATED",
      message: "The email or the password is wrong.",
    });
    expect(scrypt.mock.calls.map((call) => call[3])).toMatchObject([{ N: 32768, r: 8, p: 3 }]);
  }
});

it("opens no session if the password is reset while it is being checked", async () => {
  const gate = await startGate();
  const { email } = await addViewer(gate, "member");
  spyOnScrypt().mockImplementationOnce(async (...input) => {
    await createResetLink(gate.context, adminTokenActor, { email });
    crypto.scrypt(...input);
  });

  await expect(signIn(gate.context, { email, password: PASSWORD }, CLIENT)).rejects.toThrow("is wrong");
  expect(await gate.context.db.session.count()).toBe(0);
});

it("ends a session when its time is up", async () => {
  const gate = await startGate();
  const { sessionId, actor } = await addViewer(gate, "member");

  gate.clock.advance(SESSION_LIFETIME);

  expect(await findViewer(gate.context, sessionId)).toBeUndefined();
  expect(await listSessions(gate.context, actor, actor.id)).toEqual([]);
});

it("lets people end their own sessions, and only an admin anyone else's", async () => {
  const gate = await startGate();
  const member = await addViewer(gate, "member");
  const auditor = await addViewer(gate, "auditor");
  const endAsMember = (id) => applyChange(gate.context, member.actor, (change) => endSession(change, { id }));

  await expect(listSessions(gate.context, member.actor, auditor.actor.id)).rejects.toThrow("may not");
  await expect(endAsMember(auditor.sessionId)).rejects.toThrow("no such session");
  await endAsMember(member.sessionId);
  expect(await findViewer(gate.context, member.sessionId)).toBeUndefined();
  expect(await findViewer(gate.context, auditor.sessionId)).toBeDefined();

  await gate.change((change) => signOutEverywhere(change, { id: auditor.actor.id }));
  expect(await findViewer(gate.context, auditor.sessionId)).toBeUndefined();
  expect(await gate.context.db.record.count({ where: { kind: "session.ended" } })).toBe(2);
});
