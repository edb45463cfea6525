import { describe, expect, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { MINUTE } from "@/lib/core/clock";
import { sweep } from "@/lib/gate/sweep";
import { getApprovalCard } from "@/lib/insights/approval-card";
import { APPROVAL_EVENTS } from "@/lib/notifications/events";
import { saveRule } from "@/lib/policy/store";
import { applyChange } from "@/lib/records/change";
import { largeAmounts, startDesk } from "@/test/approvers";
import { startGate } from "@/test/gate";
import { outcomesOf } from "@/test/people";
import { eventually, storyOf } from "@/test/scene";
import { decideApproval } from "./decide";
import { decideGroup } from "./decide-group";
import { groupLike } from "./like";
import { setPaused } from "./pause";
import { decidersOf, mayDecide } from "./rights";
import { getApproval, listApprovals } from "./views";

const LARGE = { amount: 600 };
const refusal = (code, text) => ({ code, message: expect.stringContaining(text) });

/** Adds a channel that is never due, and returns a function that reads what has been queued for it. */
async function followEvents({ db }) {
  const channel = { id: "chn", name: "quiet", kind: "webhook", events: [...APPROVAL_EVENTS], groups: [] };
  const quietUntil = new Date("2999-01-01");
  await db.channel.create({
    data: { ...channel, sealedSettings: new Uint8Array(), quietUntil, createdAt: new Date() },
  });
  return async () => (await db.delivery.findMany({ orderBy: { position: "asc" } })).map(({ type }) => type);
}

describe("a quorum", () => {
  test("is of distinct people in the group, and the admin token is one of them", async () => {
    const { gate, context, call, person, approve, outcome, ran } = await startDesk(
      largeAmounts({ group: "finance", quorum: 2 }),
    );
    const ana = await person("ana", "approver", ["finance"]);
    const bo = await person("bo", "approver", ["finance"]);
    const held = await call("put", LARGE);

    await expect(approve(await person("root", "admin"), held)).rejects.toMatchObject(
      refusal("FORBIDDEN", "finance"),
    );
    await expect(approve(await person("cy", "member", ["finance"]), held)).rejects.toMatchObject({
      code: "FORBIDDEN",
    });
    const openedAt = new Date().toISOString();
    expect(await approve(ana, held, { openedAt, lookedMs: 4200.4 })).toBe("pending");
    await expect(approve(ana, held)).rejects.toMatchObject(refusal("CONFLICT", "already approved"));
    expect(await getApprovalCard(context, ana, held.approvalId)).toMatchObject({
      status: "pending",
      requirements: [{ rule: "large", missing: 1 }],
      viewer: { mayDecide: true, hasVoted: true, mayAllowLike: false },
      waitingFor: [{ id: bo.id, name: "bo" }],
      names: { [ana.id]: "ana" },
    });
    expect(ran()).toEqual([]);

    expect((await gate.decide(held.approvalId, "approve")).body.status).toBe("approved");
    expect((await outcome(held)).status).toBe("done");
    expect((await storyOf(gate, held.id)).slice(0, 4)).toEqual(["held", "voted", "approved", "dispatched"]);
    expect(await context.db.vote.findMany({ orderBy: { at: "asc" } })).toMatchObject([
      { voterId: ana.id, channel: "console", revision: 1, openedAt: new Date(openedAt), lookedMs: 4200 },
      { voterId: adminTokenActor.id, channel: "api", lookedMs: null },
    ]);
  });

  test("takes no vote from someone who has left the group or been disabled, and one rejection ends it", async () => {
    const { context, call, person, approve, outcome } = await startDesk(
      largeAmounts({ group: "finance", quorum: 2 }),
    );
    const [ana, bo, cy] = await Promise.all(
      ["ana", "bo", "cy"].map((name) => person(name, "approver", ["finance"])),
    );
    const held = await call("put", LARGE);
    await approve(ana, held);

    await context.db.user.update({ where: { id: bo.id }, data: { groups: [] } });
    await context.db.user.update({ where: { id: cy.id }, data: { disabledAt: new Date() } });
    expect(await outcomesOf([approve(bo, held), approve(cy, held)])).toEqual(["FORBIDDEN", "FORBIDDEN"]);

    await approve(ana, held, { decision: "reject", reason: "On second thought, no." });
    expect(await outcome(held)).toMatchObject({
      status: "rejected",
      message: expect.stringContaining("second thought"),
    });
  });

  test("gives one outcome to people who race on two processes", async () => {
    const { gate, context, call, person, outcome, ran } = await startDesk(largeAmounts({ quorum: 2 }));
    const replica = await startGate({ databaseUrl: gate.databaseUrl });
    const people = await Promise.all(["ana", "bo", "cy", "di"].map((name) => person(name)));
    const approved = [];

    for (let round = 0; round < 6; round++) {
      const args = { amount: 600 + round };
      const held = await call("put", args);
      const votes = await Promise.allSettled(
        [...people, people[0]].map((actor, n) => {
          const decision = round % 2 && n === round % 4 ? "reject" : "approve";
          return decideApproval(n % 2 ? replica.context : context, actor, held.approvalId, { decision });
        }),
      );

      const endings = votes.flatMap(({ value }) => (value && value !== "pending" ? value : []));
      expect(endings).toHaveLength(1);
      expect(votes.filter(({ reason }) => reason && reason.code !== "CONFLICT")).toEqual([]);
      expect((await outcome(held)).status).toBe(endings[0] === "approved" ? "done" : "rejected");
      const inFavour = await context.db.vote.count({
        where: { approvalId: held.approvalId, decision: "approve" },
      });
      expect(inFavour === 2).toBe(endings[0] === "approved");
      if (inFavour === 2) approved.push(args);
    }
    expect(ran()).toEqual(approved);
  });
});

test("each holding rule's requirement must be met", async () => {
  const { call, person, approve, view } = await startDesk(
    largeAmounts({ group: "finance" }),
    largeAmounts({ groups: ["legal", "risk"] }, "reviewed"),
  );
  const held = await call("put", LARGE);

  expect(await approve(await person("ana", "approver", ["finance"]), held)).toBe("pending");
  expect(await approve(await person("bo", "approver", ["finance"]), held)).toBe("pending");
  expect((await view(held)).requirements.map(({ missing }) => missing)).toEqual([0, 1]);
  expect(await approve(await person("cy", "approver", ["risk"]), held)).toBe("approved");
});

test("a rule can let the agent's owner decide, or bar them", async () => {
  const { context, agent, call, person, approve, view } = await startDesk(largeAmounts({ owner: false }), {
    name: "own",
    tools: ["app__drop"],
    verdict: "hold",
    approvers: { group: "ops", owner: true },
  });
  const [member, admin] = [await person("mo", "member"), await person("root", "admin")];
  const own = (ownerId) => context.db.agent.update({ where: { id: agent.id }, data: { ownerId } });
  const [barring, allowing] = [await call("put", LARGE), await call("drop", { note: "a" })];

  await own(admin.id);
  expect(await mayDecide(context.db, admin, await view(barring))).toEqual({
    allowed: false,
    why: "The agent's owner may not decide this request.",
  });

  await own(member.id);
  expect(await decidersOf(context.db, await view(allowing))).toMatchObject([{ id: member.id }]);
  expect((await getApproval(context, member, allowing.approvalId)).preview.arguments).toEqual({ note: "a" });
  expect((await getApproval(context, member, barring.approvalId)).preview).toBeNull();
  await expect(approve(member, barring)).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect(await approve(member, allowing)).toBe("approved");
});

test("a request escalates once and then expires, and channels hear of each step", async () => {
  const { gate, context, call, person, approve, outcome, ran } = await startDesk(
    largeAmounts({ group: "finance", quorum: 2, expires: "2h", escalate: { after: "15m", to: "cfo" } }),
  );
  const events = await followEvents(context);
  const cfo = await person("cfo", "approver", ["cfo"]);
  const held = await call("put", LARGE);
  await expect(approve(cfo, held)).rejects.toMatchObject({ code: "FORBIDDEN" });

  gate.clock.advance(90 * MINUTE);
  await Promise.all([sweep(context), sweep(context)]);
  expect(await approve(cfo, held)).toBe("pending");

  gate.clock.advance(30 * MINUTE);
  expect((await outcome(held)).status).toBe("expired");
  expect(ran()).toEqual([]);
  expect(await events()).toEqual([
    "approval.requested",
    "approval.escalated",
    "approval.voted",
    "approval.ended",
  ]);
});

test("a rule that is tightened while a call waits asks again, of its new approvers", async () => {
  const { gate, call, view, ran } = await startDesk(largeAmounts());
  const held = await call("put", LARGE);
  await gate.change((change) => saveRule(change, { rule: largeAmounts({ quorum: 2 }), replacing: "large" }));

  await gate.decide(held.approvalId, "approve");

  await eventually(async () => expect((await view(held)).supersededBy).not.toBeNull());
  const renewed = await gate.pendingApproval();
  expect(renewed.reasons.map(({ code }) => code)).toEqual(["rule:large", "approvers_changed"]);
  expect(renewed.requirements).toMatchObject([{ quorum: 2, missing: 2 }]);
  expect(ran()).toEqual([]);
});

test("like requests are decided in one step, each by its revision", async () => {
  const { gate, context, call, person, outcome, ran } = await startDesk(largeAmounts());
  const ana = await person("ana");
  const calls = [];
  for (const amount of [601, 602, 603]) calls.push(await call("put", { amount }));
  await call("drop");
  const { items } = await listApprovals(context, ana, { order: "oldest" });
  const seen = (requests) => requests.map(({ id, revision }) => ({ id, revision }));
  const [like, other] = groupLike(items);
  expect([like.length, other.length]).toEqual([3, 1]);

  await expect(
    decideGroup(context, ana, { decision: "approve", requests: seen(items) }),
  ).rejects.toMatchObject(refusal("INVALID_REQUEST", "same agent, tool and reasons"));
  await gate.admin(`approvals/${like[1].id}/edit`, { arguments: { amount: 9000 } });
  const decided = await decideGroup(context, ana, { decision: "approve", requests: seen(like) });

  expect(decided.items.map(({ outcome }) => outcome)).toEqual(["approved", "refused", "approved"]);
  await Promise.all([outcome(calls[0]), outcome(calls[2])]);
  expect(
    ran()
      .map(({ amount }) => amount)
      .sort(),
  ).toEqual([601, 603]);

  const card = await getApprovalCard(context, ana, like[1].id);
  expect(card).toMatchObject({ likeCalls: { approved: 2, pending: 0 }, editedBy: adminTokenActor.id });
  expect((await getApprovalCard(context, ana, other[0].id)).earlierCalls.items).toHaveLength(3);
});

describe("a pause", () => {
  test.each([
    [{ scope: "source", source: "app" }, "SOURCE_PAUSED", "done"],
    [{ scope: "everything" }, "GATE_PAUSED", "denied"],
  ])("of %j denies new calls and cancels held ones, until it is lifted", async (target, code, elsewhere) => {
    const { gate, call, outcome, ran } = await startDesk();
    await gate.addScriptedSource("more", [
      {
        definition: { name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
        run: () => "ok",
      },
    ]);
    const bystander = await gate.addAgent("bystander", ["more__*"]);
    const held = await call("drop");

    expect((await gate.admin("pauses", { ...target, paused: true })).status).toBe(200);

    expect(await outcome(held)).toMatchObject({ status: "cancelled", code });
    expect((await gate.decide(held.approvalId, "approve")).status).toBe(409);
    expect(await call("get")).toMatchObject({ status: "denied", code });
    expect((await gate.call(bystander.token, "more__look")).status).toBe(elsewhere);
    expect(ran()).toEqual([]);

    expect((await gate.admin("pauses", { ...target, paused: false })).body).toEqual({
      everything: false,
      sources: [],
    });
    expect((await call("get")).status).toBe("done");
    expect((await call("drop")).id).not.toBe(held.id);
  });

  test("is for admins, and a call that races it either runs or is stopped", async () => {
    const { gate, context, call, person, outcome, ran } = await startDesk();
    const pause = (actor, paused) =>
      applyChange(context, actor, (change) => setPaused(change, { scope: "everything", paused }));
    await expect(pause(await person("ana"), true)).rejects.toMatchObject({ code: "FORBIDDEN" });

    const done = [];
    for (let note = 0; note < 5; note++) {
      const held = await call("drop", { note });
      await Promise.all([gate.decide(held.approvalId, "approve"), pause(adminTokenActor, true)]);
      const { status, code } = await outcome(held);
      if (status === "done") done.push({ note });
      else expect(code).toBe("GATE_PAUSED");
      await pause(adminTokenActor, false);
    }
    expect(ran()).toEqual(done);
  });
});

test("an agent withdraws its own request, by either id, and nobody else's", async () => {
  const { gate, token, call, view, outcome, ran } = await startDesk();
  const stranger = await gate.addAgent("stranger", ["app__*"]);
  const withdraw = (id, token) => gate.request(`/api/v1/calls/${id}`, { token, method: "DELETE" });
  const [first, second, third] = [
    await call("drop", { note: 1 }),
    await call("drop", { note: 2 }),
    await call("drop", { note: 3 }),
  ];
  const withdrawn = { status: "cancelled", code: "CALL_WITHDRAWN" };

  expect((await withdraw(first.id, stranger.token)).status).toBe(404);
  expect((await view(first)).status).toBe("pending");
  expect((await withdraw(first.id, token)).body).toMatchObject(withdrawn);
  expect(await gate.call(token, "gatehouse__withdraw", { id: second.approvalId })).toMatchObject(withdrawn);
  expect(await view(second)).toMatchObject({ status: "cancelled", preview: null });
  expect((await gate.decide(first.approvalId, "approve")).status).toBe(409);

  await gate.decide(third.approvalId, "approve");
  await outcome(third);
  expect((await withdraw(third.id, token)).body.status).toBe("done");
  expect(ran()).toEqual([{ note: 3 }]);
});
