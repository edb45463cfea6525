import { expect, test } from "vitest";
import { createResetLink } from "@/lib/agents/personal";
import { operations } from "@/lib/api/operations";
import { DAY } from "@/lib/core/clock";
import { applyChange } from "@/lib/records/change";
import { largeAmounts, startDesk } from "@/test/approvers";
import { startGate } from "@/test/gate";
import { addSignedIn } from "@/test/sessions";
import { createApiToken, listApiTokens, revokeApiToken } from "./api-tokens";
import { setUserDisabled, updateUser } from "./manage-users";
import { scopeNames, scopeOf } from "./scopes";

const mint = ({ context }, viewer, scopes, days = 7) =>
  applyChange(context, viewer.actor, (change) =>
    createApiToken(change, viewer, { name: "Script", scopes, days }),
  );

test("a token opens the operations of its scopes, and no other", async () => {
  const gate = await startGate();
  const admin = await addSignedIn(gate, "ada", "admin");
  const only = {};
  const allBut = {};
  for (const scope of scopeNames) {
    only[scope] = (await mint(gate, admin, [scope])).token;
    allBut[scope] = (
      await mint(
        gate,
        admin,
        scopeNames.filter((other) => other !== scope),
      )
    ).token;
  }

  for (const { route } of Object.values(operations).filter(({ token }) => token === "admin")) {
    const [method, path] = route.replace("{id}", "nothing").split(" ");
    const send = (token) =>
      gate.request(`/api/v1${path}`, { method, token, body: method === "POST" ? "[]" : undefined });
    const scope = scopeOf(route);
    expect((await send(allBut[scope])).body.error?.message, route).toBe(
      `This API token lacks the scope ${scope}.`,
    );
    expect([200, 400, 404], route).toContain((await send(only[scope])).status);
  }
  expect((await gate.request("/api/v1/tools", { token: only["catalog:read"] })).status).toBe(401);
});

test("a token's decision is its owner's one vote, under the owner's present groups", async () => {
  const desk = await startDesk(largeAmounts({ group: "finance", quorum: 2 }));
  const { gate } = desk;
  const fay = await addSignedIn(gate, "fay", "approver", ["finance"]);
  const oli = await addSignedIn(gate, "oli", "admin");
  const held = await gate.call(desk.token, "app__put", { amount: 900 }, { waitSeconds: 0 });
  async function approveAs(viewer) {
    const { token } = await mint(gate, viewer, ["approvals:decide"]);
    const body = { decision: "approve" };
    return (await gate.request(`/api/v1/admin/approvals/${held.approvalId}/decision`, { token, body }))
      .status;
  }

  expect(await approveAs(oli)).toBe(403);
  expect(await approveAs(fay)).toBe(200);
  expect(await approveAs(fay)).toBe(409);
  await expect(desk.approve(fay.actor, held)).rejects.toThrow("already approved");
  expect(desk.ran()).toEqual([]);

  await gate.change((change) => updateUser(change, { id: oli.actor.id, groups: ["finance"] }));
  expect(await approveAs(oli)).toBe(200);
  expect((await desk.outcome(held)).status).toBe("done");
  const votes = await gate.context.db.vote.findMany();
  expect(votes.map(({ voterId }) => voterId).sort()).toEqual([fay.actor.id, oli.actor.id].sort());
});

test("a token follows its owner's role, and ends with its time, its revocation or its owner", async () => {
  const gate = await startGate();
  const { context } = gate;
  const [ann, bob] = [await addSignedIn(gate, "ann", "auditor"), await addSignedIn(gate, "bob", "member")];
  const use = async ({ token }, path = "traces") =>
    (await gate.request(`/api/v1/admin/${path}`, { token })).status;
  await expect(mint(gate, bob, ["catalog:read"])).rejects.toThrow("The member role may not use the scope");

  const wide = await mint(gate, ann, ["catalog:read", "traces:read"]);
  expect(await listApiTokens(context, ann.actor, ann.actor.id)).toMatchObject([{ lastUsedAt: null }]);
  expect(await use(wide, "tools")).toBe(200);
  expect(await listApiTokens(context, ann.actor, ann.actor.id)).toMatchObject([
    { lastUsedAt: expect.any(Date) },
  ]);
  await expect(listApiTokens(context, bob.actor, ann.actor.id)).rejects.toMatchObject({ code: "FORBIDDEN" });
  await gate.change((change) => updateUser(change, { id: ann.actor.id, role: "member" }));
  expect([await use(wide, "tools"), await use(wide)]).toEqual([403, 200]);

  const revokeAs = ({ actor }) =>
    applyChange(context, actor, (change) => revokeApiToken(change, { id: wide.id }));
  await expect(revokeAs(bob)).rejects.toMatchObject({ code: "NOT_FOUND" });
  await revokeAs(ann);
  expect(await use(wide)).toBe(401);

  const [short, long] = [await mint(gate, ann, ["traces:read"], 1), await mint(gate, ann, ["traces:read"])];
  const bobs = await mint(gate, bob, ["traces:read"]);
  gate.clock.skip(DAY);
  expect([await use(short), await use(long), await use(bobs)]).toEqual([401, 200, 200]);

  for (const disabled of [true, false]) {
    await gate.change((change) => setUserDisabled(change, { id: ann.actor.id, disabled }));
  }
  await createResetLink(context, { id: "command-line", role: "admin", via: "cli" }, { email: bob.email });
  expect([await use(long), await use(bobs)]).toEqual([401, 401]);
  await expect(mint(gate, bob, ["traces:read"])).rejects.toThrow("Your session has ended");
  expect(JSON.stringify(await context.db.record.findMany({ select: { data: true } }))).not.toContain("ghk_");
});
