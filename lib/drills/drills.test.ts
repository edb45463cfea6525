import { expect, test, vi } from "vitest";
import { decideGroup } from "@/lib/approvals/decide-group";
import { findApproval } from "@/lib/approvals/undecided";
import { adminTokenActor } from "@/lib/core/actor";
import { HOUR } from "@/lib/core/clock";
import { editApproval } from "@/lib/gate/edit";
import { startApproved } from "@/lib/gate/start-approved";
import { sweep } from "@/lib/gate/sweep";
import { getApprovalCard } from "@/lib/insights/approval-card";
import { readFatigue } from "@/lib/insights/dashboards/fatigue/fatigue";
import { readScope } from "@/lib/insights/dashboards/scope";
import { APPROVAL_EVENTS } from "@/lib/notifications/events";
import { approvalMessage } from "@/lib/outreach/approval-message";
import { applyChange } from "@/lib/records/change";
import { largeAmounts, startDesk } from "@/test/approvers";
import { eventually } from "@/test/scene";
import { openDueDrill } from "./open-drill";
import { setDrills } from "./schedule";

async function startDrilling(approvers?: object) {
  const desk = await startDesk({ ...largeAmounts(approvers), description: "Large amounts." });
  const { context, gate } = desk;
  const preview = vi.spyOn(context.sources, "preview");
  let amount = 600;
  const ask = () => desk.call("put", { amount: amount++ });
  const findOpen = () => context.db.heldCall.findMany({ where: { status: "pending", drill: { not: null } } });

  /** Three real requests always make one due. */
  async function nextDrill() {
    await gate.admin("drills", { oneIn: 2 });
    const real = [await ask(), await ask(), await ask()];
    await Promise.all([1, 2, 3].map(() => openDueDrill(context)));
    const [drill, ...others] = await findOpen();
    expect(others).toEqual([]);
    return { ...drill, real };
  }
  return { ...desk, ask, findOpen, nextDrill, previews: () => preview.mock.calls.length };
}

test("none comes until an admin turns them on, or while no real request waits", async () => {
  const { context, gate, ask, findOpen, nextDrill, person, view } = await startDrilling();
  for (const { approvalId } of [await ask(), await ask(), await ask()]) {
    await openDueDrill(context);
    await gate.decide(approvalId, "reject");
  }
  await expect(
    applyChange(context, await person("ana"), (change) => setDrills(change, { oneIn: 2 })),
  ).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect((await gate.admin("drills", { oneIn: 1 })).status).toBe(400);
  await gate.admin("drills", { oneIn: 2 });
  await openDueDrill(context);
  expect(await findOpen()).toEqual([]);

  const drill = await nextDrill();
  expect((await gate.admin("drills", { oneIn: null })).body).toMatchObject({ oneIn: null, unanswered: 1 });
  expect(await view(drill)).toMatchObject({ status: "cancelled", drill: { result: "unanswered" } });
});

test("its card and trace are those of a real request until the decision, which discloses it", async () => {
  const { context, gate, call, nextDrill, person, approve, view } = await startDrilling({ quorum: 2 });
  const ana = await person("ana");
  await call("get");
  const drill = await nextDrill();
  const model = drill.real.find(({ id }) => id === drill.drillModelId);

  const [card, real] = await Promise.all(
    [drill, model].map(({ approvalId }) => getApprovalCard(context, ana, approvalId)),
  );
  const differing = Object.keys(card).filter(
    (key) => JSON.stringify(card[key]) !== JSON.stringify(real[key]),
  );
  const ownToAny = ["id", "callId", "createdAt", "expiresAt", "secondsLeft", "nextId", "likeCalls"];
  expect(differing.filter((key) => !ownToAny.includes(key))).toEqual(["preview"]);
  expect(card.preview.arguments).toEqual({ amount: real.preview.arguments.amount * 100 });
  const trace = (await gate.admin(`traces/${drill.id}`)).body;
  expect(trace).toMatchObject({ id: drill.id, status: "pending", approvalId: drill.approvalId });
  expect(JSON.parse(trace.records[0].payload.arguments.text)).toEqual(card.preview.arguments);
  const listed = (await gate.admin(`approvals?run=${card.runId}&include=preview`)).body;
  expect(listed.items).toHaveLength(4);
  expect(JSON.stringify([card, trace, listed, (await gate.admin("approvals?run=drill")).body])).not.toMatch(
    /drill|hundredfold/i,
  );
  expect((await gate.admin("drills")).body).toMatchObject({ overall: { answered: 0 }, unanswered: 0 });

  expect(await approve(ana, drill)).toBe("approved");
  expect(await view(drill)).toMatchObject({
    preview: null,
    drill: { result: "missed", tell: expect.stringContaining("hundred times") },
  });
  expect((await gate.admin(`traces/${drill.id}`)).status).toBe(404);
});

test("the database refuses every step towards running one", async () => {
  const { context, nextDrill, ran } = await startDrilling();
  const { id, approvalId, drillRunId } = await nextDrill();
  const steps = [
    ...["approved", "running", "done"].map((status) => ({ status })),
    { openKey: "key" },
    { runId: drillRunId },
    { sealedAnswer: new Uint8Array(1) },
  ];
  for (const data of steps) {
    await expect(context.db.heldCall.update({ where: { id }, data })).rejects.toThrow("drills_never_run");
  }
  await context.db.approval.update({ where: { id: approvalId }, data: { status: "approved" } });
  startApproved(context, id);
  await context.inFlight.idle();
  expect(ran()).toEqual([]);
});

test("its agent cannot fetch, withdraw or join it", async () => {
  const { gate, token, call, nextDrill, view, approve, person, ran } = await startDrilling();
  const drill = await nextDrill();
  for (const id of [drill.id, drill.approvalId]) {
    for (const method of ["GET", "DELETE"])
      expect((await gate.request(`/api/v1/calls/${id}`, { token, method })).status).toBe(404);
  }

  const same = await call("put", (await view(drill)).preview.arguments);
  expect(same.id).not.toBe(drill.id);
  await approve(await person("ana"), drill);
  expect(await view(same)).toMatchObject({ status: "pending" });
  expect(ran()).toEqual([]);
});

test("no edit, group or standing approval makes a call of it, and it is in no figure but its own", async () => {
  const { context, gate, nextDrill, view, approve, person, ran, previews } = await startDrilling();
  const [ana, bo] = [await person("ana"), await person("bo")];
  const standing = { constraints: { amount: { is: "any" } } };
  const resultOf = async (drill) => (await view(drill)).drill?.result;

  const edited = await nextDrill();
  await editApproval(context, ana, edited.approvalId, { arguments: { amount: 6 } });
  const editedAndApproved = await nextDrill();
  const decision = { decision: "approve", arguments: { amount: 6 } };
  await gate.admin(`approvals/${editedAndApproved.approvalId}/decision`, decision);
  expect([await resultOf(edited), await resultOf(editedAndApproved)]).toEqual(["caught", "caught"]);

  const requests = [{ id: (await nextDrill()).approvalId, revision: 1 }];
  const group = await decideGroup(context, bo, { decision: "approve", requests });
  expect(group.items).toMatchObject([{ drill: { result: "missed" } }]);
  await approve(ana, await nextDrill(), { standing });
  expect(await context.db.standingApproval.count()).toBe(0);
  await sweep(context);
  expect([ran(), previews()]).toEqual([[], 12]);

  const waiting = await nextDrill();
  await approve(ana, waiting.real[0], { standing });
  await eventually(() => expect(ran()).toHaveLength(15));
  expect(Math.max(...ran().map(({ amount }) => amount))).toBe(614);
  expect(await view(waiting)).toMatchObject({ status: "pending" });
  await context.inFlight.idle();
  gate.clock.skip(2 * HOUR);
  await sweep(context);

  expect((await gate.admin("drills")).body).toMatchObject({
    overall: { answered: 4, caught: 2, rate: 0.5 },
    people: [{ caught: 1 }, { name: "ana", answered: 2, caught: 1 }, { name: "bo", caught: 0 }],
    unanswered: 1,
  });
  const { totals } = await readFatigue(context, await readScope(context, adminTokenActor, "fatigue", {}));
  expect(totals).toMatchObject({ prompts: 15, decisions: 1 });
  const { likeCalls } = await getApprovalCard(context, ana, waiting.real[0].approvalId);
  expect(likeCalls).toMatchObject({ approved: 14, rejected: 0, expired: 0 });
  expect(
    await context.db.record.groupBy({ by: ["traceId"], where: { traceId: { not: null } } }),
  ).toHaveLength(15);
});

test("people's channels hear of it and are told the truth, and a webhook hears nothing", async () => {
  const { context, gate, nextDrill } = await startDrilling();
  const quiet = { events: [...APPROVAL_EVENTS], groups: [], quietUntil: new Date("2999-01-01") };
  await context.db.channel.createMany({
    data: ["webhook", "slack", "email"].map((kind) => ({
      ...quiet,
      id: kind,
      name: kind,
      kind,
      sealedSettings: new Uint8Array(),
      createdAt: new Date(),
    })),
  });
  const { approvalId, real } = await nextDrill();
  const message = async () =>
    JSON.stringify(await approvalMessage(context, await findApproval(context.db, approvalId)));
  const told = async (approvalId) =>
    (await context.db.delivery.findMany({ where: { approvalId } })).map(({ channelId }) => channelId).sort();

  expect(await message()).not.toMatch(/drill/i);
  await gate.decide(approvalId, "reject");
  expect(await message()).toMatch(/This was a drill.*hundred times/);
  expect(await told(approvalId)).toEqual(["email", "email", "slack", "slack"]);
  expect(await told(real[0].approvalId)).toEqual(["email", "slack", "webhook"]);
});
