import { describe, expect, test } from "vitest";
import { setAgentStatus } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { classifyTools } from "@/lib/catalog/classify-tools";
import { HOUR, MINUTE, SECOND } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { eventually, getCall, startScene, storyOf, textOf } from "@/test/scene";
import { latch, tool } from "@/test/tools";
import { eraseWhatIsDue, sweep } from "./sweep";

const NO_WAIT = { waitSeconds: 0 };

async function waitersOf(gate, callId, count) {
  await eventually(() => expect(gate.context.inFlight.waiters.get(callId)?.size ?? 0).toBe(count));
}

/** Gives the gate every chance to start what it would. */
async function letItRun(gate) {
  await sweep(gate.context);
  await eventually(() => expect(gate.context.inFlight.starting.size).toBe(0));
}

describe("approval", () => {
  test("wakes the waiting call, and a later identical call asks again", async () => {
    const { gate, upstream, token } = await startScene();
    const waiting = gate.call(token, "app__drop", { m: "a" });
    const approval = await gate.pendingApproval();
    expect(upstream.calls).toEqual([]);

    await gate.decide(approval.id, "approve");

    const outcome = await waiting;
    expect(outcome).toMatchObject({ status: "done", approvalId: approval.id });
    expect(textOf(outcome)).toBe('{"m":"a"}');
    expect(await storyOf(gate, outcome.id)).toEqual([
      "held",
      "approved",
      "dispatched",
      "settled",
      "collected",
    ]);
    const again = await gate.call(token, "app__drop", { m: "a" }, NO_WAIT);
    expect(again.status).toBe("pending");
    expect(again.approvalId).not.toBe(approval.id);
    expect(upstream.calls).toHaveLength(1);
  });

  test("at 90 s: the caller hears pending at 45 s, and collects the result later", async () => {
    const { gate, upstream, token } = await startScene();
    const waiting = gate.call(token, "app__drop", { m: "a" });
    const approval = await gate.pendingApproval();
    await waitersOf(gate, approval.callId, 1);

    gate.clock.advance(45 * SECOND);
    expect(await waiting).toMatchObject({
      status: "pending",
      code: "APPROVAL_PENDING",
      approvalId: approval.id,
    });
    gate.clock.advance(45 * SECOND);
    await gate.decide(approval.id, "approve");

    await eventually(() => expect(upstream.calls).toHaveLength(1));
    expect(textOf(await gate.call(token, "gatehouse__wait", { id: approval.id }))).toBe('{"m":"a"}');
    expect(upstream.calls).toHaveLength(1);
  });

  test("of one set of arguments does not let another run", async () => {
    const { gate, upstream, token } = await startScene();
    const a = await gate.call(token, "app__drop", { m: "a" }, NO_WAIT);
    await gate.decide(a.approvalId, "approve");

    const b = await gate.call(token, "app__drop", { m: "b" }, NO_WAIT);

    expect(b.status).toBe("pending");
    expect((await getCall(gate, token, a.id, 10)).status).toBe("done");
    await letItRun(gate);
    expect(upstream.calls).toEqual([{ name: "drop", arguments: { m: "a" } }]);
  });

  test("twice over, after ten parallel retries on two processes, runs the call once", async () => {
    const { gate, upstream, token } = await startScene();
    const replica = await startGate({ databaseUrl: gate.databaseUrl });
    const retries = Array.from({ length: 10 }, (_, n) =>
      (n % 2 ? gate : replica).call(token, "app__drop", { m: n % 3 ? { x: 1, y: 2 } : { y: 2, x: 1 } }),
    );
    const approval = await gate.pendingApproval();
    await waitersOf(gate, approval.callId, 5);
    await waitersOf(replica, approval.callId, 5);

    const decisions = await Promise.all([gate, replica].map((each) => each.decide(approval.id, "approve")));

    expect(decisions.map(({ status }) => status).sort()).toEqual([200, 409]);
    for (const outcome of await Promise.all(retries))
      expect(outcome).toMatchObject({ id: approval.callId, status: "done" });
    expect(upstream.calls).toHaveLength(1);
    expect((await gate.admin("approvals")).body.items).toHaveLength(1);
  });

  test("after a restart still runs the call", async () => {
    const { gate, upstream, token } = await startScene();
    const waiting = gate.call(token, "app__drop", { m: "a" });
    await waitersOf(gate, (await gate.pendingApproval()).callId, 1);
    await gate.stop();
    const held = await waiting;
    expect(held.code).toBe("APPROVAL_PENDING");

    const restarted = await startGate({ databaseUrl: gate.databaseUrl });
    await restarted.decide(held.approvalId, "approve");

    await eventually(() => expect(upstream.calls).toHaveLength(1));
    expect(await restarted.call(token, "app__drop", { m: "a" })).toMatchObject({
      id: held.id,
      status: "done",
    });
    expect(upstream.calls).toHaveLength(1);
  });

  test("does not run a call whose caller left before hearing pending, until it asks again", async () => {
    const { gate, upstream, token } = await startScene();
    const leaving = new AbortController();
    const waiting = gate.call(token, "app__drop", { m: "a" }, { signal: leaving.signal }).catch(() => {});
    const approval = await gate.pendingApproval();
    await waitersOf(gate, approval.callId, 1);
    leaving.abort();
    await waiting;
    await waitersOf(gate, approval.callId, 0);

    expect((await gate.decide(approval.id, "approve")).body.awaitsRetry).toBe(true);
    await letItRun(gate);
    expect(upstream.calls).toEqual([]);

    expect(await gate.call(token, "app__drop", { m: "a" }, NO_WAIT)).toMatchObject({
      id: approval.callId,
      status: "done",
    });
    expect(upstream.calls).toHaveLength(1);
  });

  test("that names a stale revision is refused", async () => {
    const { gate, token } = await startScene();
    const { approvalId } = await gate.call(token, "app__drop", {}, NO_WAIT);

    expect((await gate.decide(approvalId, "approve", { revision: 0 })).status).toBe(409);
    expect((await gate.decide(approvalId, "approve", { revision: 1 })).status).toBe(200);
  });

  test("of a slow call answers that it is running, and keeps the result", async () => {
    const slow = latch();
    const { gate, upstream, token } = await startScene([tool("drop", "destructive", { run: slow.run })]);
    const waiting = gate.call(token, "app__drop");
    const approval = await gate.pendingApproval();
    await gate.decide(approval.id, "approve");
    await eventually(() => expect(upstream.calls).toHaveLength(1));

    gate.clock.advance(55 * SECOND);

    expect(await waiting).toMatchObject({ status: "pending", code: "CALL_RUNNING" });
    slow.open();
    expect(textOf(await getCall(gate, token, approval.callId, 10))).toBe("released");
  });
});

describe("a held call does not run", () => {
  test("once it is rejected; the agent hears why", async () => {
    const { gate, upstream, token } = await startScene();
    const held = await gate.call(token, "app__drop", {}, NO_WAIT);

    await gate.decide(held.approvalId, "reject", { reason: "Wrong table" });

    expect((await gate.decide(held.approvalId, "approve")).status).toBe(409);
    expect(await gate.call(token, "app__drop")).toMatchObject({
      id: held.id,
      status: "rejected",
      message: expect.stringContaining("Wrong table"),
    });
    expect(upstream.calls).toEqual([]);
  });

  test("once it has expired, even before the sweep has seen that", async () => {
    const { gate, upstream, token } = await startScene();
    const held = await gate.call(token, "app__drop", {}, NO_WAIT);

    gate.clock.advance(HOUR);

    expect((await gate.decide(held.approvalId, "approve")).body.error.message).toContain("expired");
    expect((await getCall(gate, token, held.id, 10)).status).toBe("expired");
    expect(upstream.calls).toEqual([]);
  });

  test("once its agent is paused, even after it is resumed", async () => {
    const { gate, upstream, agent, token } = await startScene();
    const waiting = gate.call(token, "app__drop");
    const approval = await gate.pendingApproval();

    await gate.change((change) => setAgentStatus(change, { id: agent.id, status: "paused" }));
    await gate.change((change) => setAgentStatus(change, { id: agent.id, status: "active" }));

    expect(await waiting).toMatchObject({ status: "cancelled", code: "AGENT_PAUSED" });
    expect((await gate.decide(approval.id, "approve")).status).toBe(409);
    expect(upstream.calls).toEqual([]);
  });

  test("if its grant has gone by the time it is approved", async () => {
    const { gate, upstream, agent, token } = await startScene();
    const held = await gate.call(token, "app__drop", {}, NO_WAIT);
    await gate.change((change) =>
      editWhitelist(change, { holder: { agentId: agent.id }, remove: ["app__*"] }),
    );

    await gate.decide(held.approvalId, "approve");

    expect(await getCall(gate, token, held.id, 10)).toMatchObject({
      status: "denied",
      code: "TOOL_NOT_GRANTED",
    });
    expect(upstream.calls).toEqual([]);
  });

  test("a second time because its tool was reclassified meanwhile", async () => {
    const { gate, upstream, token } = await startScene();
    const held = await gate.call(token, "app__drop", {}, NO_WAIT);
    const tools = [{ name: "drop", effect: "write" }];
    await gate.change((change) => classifyTools(change, { sourceId: upstream.id, tools }));

    expect(await gate.call(token, "app__drop", {}, NO_WAIT)).toMatchObject({
      id: held.id,
      status: "pending",
    });
    expect(upstream.calls).toEqual([]);
  });
});

describe("what is kept", () => {
  test("arguments go when the call ends, and the result ten minutes after its first delivery", async () => {
    const { gate, token } = await startScene();
    const held = await gate.call(token, "app__drop", { m: "a" }, NO_WAIT);
    await gate.decide(held.approvalId, "approve");
    const stored = () => gate.context.db.heldCall.findFirst();
    await eventually(async () =>
      expect(await stored()).toMatchObject({ status: "done", sealedRequest: null }),
    );

    for (const minutes of [30, 9]) {
      gate.clock.advance(minutes * MINUTE);
      await eraseWhatIsDue(gate.context);
      expect(textOf(await getCall(gate, token, held.id))).toBe('{"m":"a"}');
    }
    gate.clock.advance(MINUTE);
    await eraseWhatIsDue(gate.context);

    expect((await stored()).sealedAnswer).toBeNull();
    expect(await getCall(gate, token, held.id)).toEqual({
      id: held.id,
      approvalId: held.approvalId,
      status: "done",
      message: expect.stringContaining("no longer kept"),
    });
  });

  test("an uncollected result does not pass for that of a much later call", async () => {
    const { gate, token } = await startScene();
    const held = await gate.call(token, "app__drop", {}, NO_WAIT);
    await gate.decide(held.approvalId, "approve");
    await eventually(async () => expect(await storyOf(gate, held.id)).toContain("settled"));

    gate.clock.advance(HOUR);
    await eraseWhatIsDue(gate.context);

    expect((await gate.call(token, "app__drop", {}, NO_WAIT)).status).toBe("pending");
    expect((await getCall(gate, token, held.id)).result).toBeDefined();
  });

  test("a run may have 100 calls pending, however many arrive at once", async () => {
    const { gate, token } = await startScene();

    const outcomes = await Promise.all(
      Array.from({ length: 110 }, (_, m) => gate.call(token, "app__drop", { m }, NO_WAIT)),
    );

    expect(outcomes.filter(({ status }) => status === "pending")).toHaveLength(100);
    expect(outcomes.filter(({ error }) => error?.code === "TOO_MANY_PENDING")).toHaveLength(10);
  });
});

test.each([
  [
    "a pause",
    (change, id) => setAgentStatus(change, { id, status: "paused" }),
    (change, id) => setAgentStatus(change, { id, status: "active" }),
  ],
  [
    "a lost grant",
    (change, agentId) => editWhitelist(change, { holder: { agentId }, remove: ["app__*"] }),
    (change, agentId) => editWhitelist(change, { holder: { agentId }, add: ["app__*"] }),
  ],
])("once %s is over, the call that it ended is asked anew", async (_, stop, resume) => {
  const { gate, agent, token } = await startScene();
  const held = await gate.call(token, "app__drop", {}, NO_WAIT);
  await gate.change((change) => stop(change, agent.id));
  await gate.decide(held.approvalId, "approve");
  await eventually(async () =>
    expect(await gate.context.db.heldCall.count({ where: { endedAt: null } })).toBe(0),
  );
  await gate.change((change) => resume(change, agent.id));

  const retry = await gate.call(token, "app__drop", {}, NO_WAIT);
  expect(retry.code).toBe("APPROVAL_PENDING");
  expect(retry.id).not.toBe(held.id);
});
