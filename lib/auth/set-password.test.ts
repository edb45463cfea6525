import { expect, it } from "vitest";
import { createResetLink } from "@/lib/agents/personal";
import { commandLineActor } from "@/lib/core/actor";
import { DAY } from "@/lib/core/clock";
import { applyChange } from "@/lib/records/change";
import { startGate } from "@/test/gate";
import { addViewer, CLIENT, invite, outcomesOf, PASSWORD, tokenOf } from "@/test/people";
import { createApiToken, listApiTokens } from "./api-tokens";
import { findViewer } from "./sessions";
import { changeOwnPassword, describeLink, setPasswordByLink } from "./set-password";
import { signIn } from "./sign-in";
import { mostFailures, throttled } from "./throttle";

const NEW_PASSWORD = "quite another password";

async function useUpAttempts(context, email) {
  for (let n = 0; n < mostFailures.account; n++) await throttled(context, { email }, async () => undefined);
}

it("lets a link be looked at freely and used once, and stores only its digest", async () => {
  const gate = await startGate();
  const { token, email } = await invite(gate, "member");

  expect(await describeLink(gate.context, { token })).toEqual({ email });
  expect(JSON.stringify(await gate.context.db.passwordLink.findMany())).not.toContain(token);
  const uses = [PASSWORD, NEW_PASSWORD].map((password) =>
    setPasswordByLink(gate.context, { token, password }),
  );
  expect(await outcomesOf(uses)).toEqual(["NOT_FOUND", "passed"]);
});

it("ends the password, the sessions and the lock-out on a reset", async () => {
  const gate = await startGate();
  const { context } = gate;
  const { email, sessionId } = await addViewer(gate, "member");

  const token = tokenOf(await createResetLink(context, commandLineActor, { email }));
  expect(await findViewer(context, sessionId)).toBeUndefined();
  await useUpAttempts(context, email);
  await setPasswordByLink(context, { token, password: NEW_PASSWORD });

  await expect(signIn(context, { email, password: PASSWORD }, CLIENT)).rejects.toThrow("is wrong");
  expect(await signIn(context, { email, password: NEW_PASSWORD }, CLIENT)).toMatch(/^ses_/);
});

it("leaves an admin who resets their own password their session and tokens until the link is used", async () => {
  const gate = await startGate();
  const { actor, email, sessionId } = await addViewer(gate, "admin");
  await applyChange(gate.context, actor, (change) =>
    createApiToken(change, { sessionId }, { name: "Script", scopes: ["traces:read"], days: 7 }),
  );

  const token = tokenOf(await createResetLink(gate.context, actor, { email }));
  expect(await findViewer(gate.context, sessionId)).toBeDefined();
  await setPasswordByLink(gate.context, { token, password: NEW_PASSWORD });
  expect(await findViewer(gate.context, sessionId)).toBeUndefined();
  expect(await listApiTokens(gate.context, actor, actor.id)).toEqual([]);
});

it("replaces an earlier link, and lets a reset link expire after a day", async () => {
  const gate = await startGate();
  const { email } = await addViewer(gate, "member");
  const reset = async () => ({
    token: tokenOf(await createResetLink(gate.context, commandLineActor, { email })),
  });
  const [earlier, later] = [await reset(), await reset()];

  await expect(describeLink(gate.context, earlier)).rejects.toThrow("This link");
  expect(await describeLink(gate.context, later)).toEqual({ email });
  gate.clock.advance(DAY);
  await expect(describeLink(gate.context, later)).rejects.toThrow("This link");
});

it("changes one's own password only with the current one, and keeps only this session", async () => {
  const gate = await startGate();
  const { context } = gate;
  const viewer = await addViewer(gate, "member");
  const elsewhere = await signIn(context, { email: viewer.email, password: PASSWORD }, CLIENT);
  const change = (current) => changeOwnPassword(context, viewer, { current, password: NEW_PASSWORD });

  await expect(change("a guess")).rejects.toThrow("current: this is not your current password");
  await change(PASSWORD);
  expect(await findViewer(context, viewer.sessionId)).toBeDefined();
  expect(await findViewer(context, elsewhere)).toBeUndefined();

  await useUpAttempts(context, viewer.email);
  await expect(change(NEW_PASSWORD)).rejects.toThrow("Too many failed attempts");
});
