import { expect, it } from "vitest";
import { DAY } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { invite, outcomesOf, PASSWORD, tokenOf } from "@/test/people";
import { createFirstAdmin, createFirstAdminLink } from "./first-admin";
import { setPasswordByLink } from "./set-password";

const admin = (token: string, name = "first") => ({
  token,
  name,
  email: `${name}@example.com`,
  password: PASSWORD,
});

it("creates one admin when links of two processes race, and then offers no link", async () => {
  const first = await startGate();
  const contexts = [first.context, (await startGate({ databaseUrl: first.databaseUrl })).context];
  const tokens = (await Promise.all(contexts.map(createFirstAdminLink))).map(tokenOf);

  const outcomes = await outcomesOf(
    [0, 1, 2, 3].map((n) => createFirstAdmin(contexts[n % 2], admin(tokens[n % 2], `n${n}`))),
  );

  expect(outcomes).toEqual(["NOT_FOUND", "NOT_FOUND", "NOT_FOUND", "passed"]);
  expect(await first.context.db.user.findMany()).toMatchObject([{ role: "admin" }]);
  expect(await createFirstAdminLink(first.context)).toBeUndefined();
});

it("keeps the link good after bad input, and lets it expire", async () => {
  const { context, clock } = await startGate();
  const stale = tokenOf(await createFirstAdminLink(context));
  clock.advance(DAY);
  await expect(createFirstAdmin(context, admin(stale))).rejects.toThrow("has expired");

  const token = tokenOf(await createFirstAdminLink(context));
  await expect(createFirstAdmin(context, { ...admin(token), password: "short" })).rejects.toThrow(
    "password: must have at least 12 characters",
  );
  await createFirstAdmin(context, admin(token));
});

it("does not take one kind of link for the other, or a set-up link once there is an admin", async () => {
  const gate = await startGate();
  const setup = tokenOf(await createFirstAdminLink(gate.context));
  await expect(setPasswordByLink(gate.context, { token: setup, password: PASSWORD })).rejects.toThrow(
    "This link",
  );

  const invitation = await invite(gate, "admin", "invited@example.com");
  await expect(createFirstAdmin(gate.context, admin(invitation.token))).rejects.toThrow("This link");
  await expect(createFirstAdmin(gate.context, admin(setup))).rejects.toThrow("This link");
});
