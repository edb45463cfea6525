import { expect, test } from "vitest";
import { HOUR } from "@/lib/core/clock";
import { eraseWhatIsDue } from "@/lib/gate/sweep";
import { largeAmounts, startDesk } from "@/test/approvers";
import { ADMIN_TOKEN, startGate } from "@/test/gate";
import { addRules } from "@/test/policy";
import { dumpDatabase, startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { ANY_APPROVER } from "../requirements";
import { findStanding } from "./cover";
import { proposeStanding } from "./propose";

const upTo = (max) => ({ amount: { is: "range", min: 0, max } });
const listed = async (gate) => (await gate.admin("standing-approvals")).body.items;

test("fifty like calls need one standing approval, and a call outside its constraints still asks", async () => {
  const { gate, context, call, person, approve, outcome, ran } = await startDesk();
  const ana = await person("ana");
  const first = await call("drop", { customer: "acme-corp", amount: 100 });
  await approve(ana, first, { standing: await proposeStanding(context, ana, first.approvalId) });
  await outcome(first);

  const like = await Promise.all(
    Array.from({ length: 49 }, (_, amount) => call("drop", { customer: "acme-corp", amount })),
  );

  expect(like.filter(({ status }) => status !== "done")).toEqual([]);
  expect(await context.db.approval.count()).toBe(1);
  for (const outside of [{ amount: 101 }, { customer: "other" }, { limit: 1 }]) {
    expect((await call("drop", { customer: "acme-corp", amount: 1, ...outside })).status).toBe("pending");
  }
  const other = await gate.addAgent("other", ["app__*"]);
  expect((await call("drop", { customer: "acme-corp", amount: 1 }, other.token)).status).toBe("pending");
  expect(ran()).toHaveLength(50);

  const [standing] = await listed(gate);
  expect(standing).toMatchObject({ status: "active", usesLeft: 1, grantedBy: ana.id });
  expect(standing.constraints.map(({ argument, text }) => `${argument} ${text}`)).toEqual([
    'customer is "acme-corp"',
    "amount is from 0 to 100",
  ]);
  expect((await gate.admin(`traces/${like[0].id}`)).body.records[0]).toMatchObject({
    kind: "call.approved",
    actorId: ana.id,
    standingId: standing.id,
    reasons: ["destructive"],
  });
  expect(await dumpDatabase(gate)).not.toContain("acme-corp");
});

test("two processes never spend more uses than there are, and the requests that were waiting come first", async () => {
  const { gate, token, call, outcome, ran } = await startDesk();
  const replica = await startGate({ databaseUrl: gate.databaseUrl });
  const [first, waiting, outside] = [
    await call("drop", { amount: 1 }),
    await call("drop", { amount: 2 }),
    await call("drop", { amount: 99 }),
  ];
  await gate.decide(first.approvalId, "approve", { standing: { constraints: upTo(50), uses: 6 } });
  expect([(await outcome(first)).status, (await outcome(waiting)).status]).toEqual(["done", "done"]);

  const racing = await Promise.all(
    Array.from({ length: 16 }, (_, n) =>
      (n % 2 ? gate : replica).call(token, "app__drop", { amount: 10 + n }, { waitSeconds: 0 }),
    ),
  );

  expect(racing.filter(({ status }) => status === "done")).toHaveLength(5);
  expect(racing.filter(({ status }) => status === "pending")).toHaveLength(11);
  expect(ran()).toHaveLength(7);
  expect((await gate.admin(`approvals/${outside.approvalId}`)).body.status).toBe("pending");
  expect(await listed(gate)).toMatchObject([{ status: "used_up", usesLeft: 0, constraints: null }]);
});

test("it ends when it is revoked, when it expires, and while its granter may not decide", async () => {
  const { gate, context, call, person, approve } = await startDesk();
  const ana = await person("ana");
  let amount = 0;
  const callFor = (customer) => call("drop", { customer, amount: ++amount });
  const statusFor = async (customer) => (await callFor(customer)).status;
  for (const customer of ["a", "b"])
    await approve(ana, await callFor(customer), { standing: { constraints: upTo(50) } });
  const setRole = (role) => context.db.user.update({ where: { id: ana.id }, data: { role } });

  const { id } = (await listed(gate))[1];
  await gate.request(`/api/v1/admin/standing-approvals/${id}`, { token: ADMIN_TOKEN, method: "DELETE" });
  expect([await statusFor("a"), await statusFor("b")]).toEqual(["pending", "done"]);

  await setRole("member");
  expect(await statusFor("b")).toBe("pending");
  await setRole("approver");
  expect(await statusFor("b")).toBe("done");

  gate.clock.advance(HOUR);
  expect(await statusFor("b")).toBe("pending");
  await eraseWhatIsDue(context);
  expect((await listed(gate)).map(({ status }) => status)).toEqual(["expired", "revoked"]);
  expect(await context.db.standingApproval.count({ where: { sealedConstraints: { not: null } } })).toBe(0);
});

test("it never overrides a deny, a budget, another reason or a quorum", async () => {
  const { gate, call, outcome } = await startDesk(largeAmounts());
  const standing = { constraints: upTo(9000) };
  const first = await call("put", { amount: 600 });
  await gate.decide(first.approvalId, "approve", { standing });
  await outcome(first);
  const tools = ["app__put"];
  await addRules(
    gate,
    { name: "no", tools, when: "args.amount == 701", verdict: "deny" },
    { name: "also", tools, when: "args.amount == 702", verdict: "hold" },
    { name: "two", tools, when: "args.amount == 703", verdict: "hold", approvers: { quorum: 2 } },
    { name: "once", tools, when: "args.amount == 704", budget: { limit: 1, per: "1h" } },
  );

  const outcomes = [];
  for (const amount of [701, 702, 703, 704, 704]) outcomes.push(await call("put", { amount }));

  expect(outcomes.map(({ status }) => status)).toEqual(["denied", "pending", "pending", "done", "denied"]);
  expect((await gate.decide(outcomes[2].approvalId, "approve", { standing })).status).toBe(403);
  expect((await gate.admin(`approvals/${outcomes[2].approvalId}`)).body.votes).toEqual([]);
  expect(await listed(gate)).toMatchObject([{ usesLeft: 49 }]);
});

test("it does not repeat a call whose outcome is unknown", async () => {
  const { gate, context, agent, call, outcome } = await startDesk();
  const first = await call("drop", { amount: 1 });
  await gate.decide(first.approvalId, "approve", { standing: {} });
  await outcome(first);
  const { argumentsDigest } = await context.db.heldCall.findFirst();
  const lost = { callId: "lost", agentId: agent.id, runId: agent.id, tool: "app__drop", processId: "gone" };
  await context.db.dispatch.create({ data: { ...lost, argumentsDigest, unknown: true } });

  const repeat = await call("drop", { amount: 1 });

  expect(repeat.status).toBe("pending");
  expect((await gate.decide(repeat.approvalId, "approve", { standing: {} })).status).toBe(403);
});

test("for a flow hold it covers data from one source, under one pin", async () => {
  const { gate, context, call } = await startDesk();
  const from = (...sources) => sources.map((source) => ({ traceId: "call", tool: `${source}__get`, source }));
  const { approvalId } = await call("drop");
  const grantFor = async (origins) => {
    await context.db.approval.update({ where: { id: approvalId }, data: { origins } });
    return (await gate.decide(approvalId, "approve", { standing: {} })).status;
  };
  expect([await grantFor(from("crm", "hr")), await grantFor(from("crm", "crm"))]).toEqual([403, 200]);

  const { agentId, tool, pin, reasons } = await context.db.standingApproval.findFirst();
  const like = {
    agentId,
    tool,
    pin,
    reasons,
    requirements: [ANY_APPROVER],
    arguments: {},
    origins: from("crm"),
  };
  const changes = [{}, { origins: from("hr") }, { origins: from("crm", "hr") }, { pin: "another" }];
  const found = await Promise.all(changes.map((change) => findStanding(context, { ...like, ...change })));
  expect(found.map(Boolean)).toEqual([true, false, false, false]);
});

test("constraints that leave the approved call out, or only seem to limit it, are refused", async () => {
  const { gate, token } = await startScene([tool("drop", "destructive")]);
  const { approvalId } = await gate.call(
    token,
    "app__drop",
    { m: "https://a.example/x" },
    { waitSeconds: 0 },
  );
  const refusalOf = async (m) =>
    (await gate.decide(approvalId, "approve", { standing: { constraints: { m } } })).body.error.message;

  expect(await refusalOf({ is: "one_of", values: ["b"] })).toContain("must allow the call being approved");
  expect(await refusalOf({ is: "text", prefix: "https://a.example" })).toContain("after the host");
  expect((await gate.pendingApproval()).id).toBe(approvalId);
});
