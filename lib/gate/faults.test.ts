import { describe, expect, test } from "vitest";
import { verifyRecords } from "@/lib/audit/verify";
import { SECOND } from "@/lib/core/clock";
import { createDatabase } from "@/test/database";
import { startDatabaseProxy } from "@/test/database-proxy";
import { startGate } from "@/test/gate";
import { startGateProcess } from "@/test/gate-process";
import { eventually, everyEffect, getCall, startScene, storyOf } from "@/test/scene";
import { latch, tool } from "@/test/tools";
import { startScriptedUpstream } from "@/test/upstreams/scripted";

const NO_WAIT = { waitSeconds: 0 };

/** A tool that hangs the first time, and answers after that. */
function hangingOnce(name, effect) {
  let calls = 0;
  return tool(name, effect, { run: () => (calls++ === 0 ? latch().run() : "ok") });
}

const reasonsFor = async (gate, { approvalId }) =>
  (await gate.admin(`approvals/${approvalId}`)).body.reasons.map(({ code }) => code);

describe("an outcome that is never learnt", () => {
  test("a write that times out is unknown, and repeating it needs a person, once", async () => {
    const { gate, upstream, token } = await startScene([hangingOnce("put", "write")]);
    const first = gate.call(token, "app__put", { m: "a" });
    await eventually(() => expect(upstream.calls).toHaveLength(1));
    gate.clock.advance(61 * SECOND);
    expect(await first).toMatchObject({ status: "unknown", code: "OUTCOME_UNKNOWN" });

    expect((await gate.call(token, "app__put", { m: "b" })).status).toBe("done");
    const rejected = await gate.call(token, "app__put", { m: "a" }, NO_WAIT);
    expect(await reasonsFor(gate, rejected)).toEqual(["follows_unknown"]);
    await gate.decide(rejected.approvalId, "reject");
    await getCall(gate, token, rejected.id);

    const approved = await gate.call(token, "app__put", { m: "a" }, NO_WAIT);
    await gate.decide(approved.approvalId, "approve");
    await eventually(() => expect(upstream.calls).toHaveLength(3));
    expect(await gate.call(token, "app__put", { m: "a" })).toMatchObject({ id: approved.id, status: "done" });
    expect((await gate.call(token, "app__put", { m: "a" }, NO_WAIT)).status).toBe("done");
    expect(upstream.calls).toHaveLength(4);
  });

  test("an edited call counts as a repeat by either of its arguments", async () => {
    const { gate, upstream, token } = await startScene([hangingOnce("drop", "destructive")]);
    const lost = await gate.call(token, "app__drop", { m: "asked" }, NO_WAIT);
    await gate.decide(lost.approvalId, "approve", { arguments: { m: "edited" } });
    await eventually(() => expect(upstream.calls).toHaveLength(1));
    gate.clock.advance(61 * SECOND);
    expect((await getCall(gate, token, lost.id, 10)).status).toBe("unknown");

    const reasons = async (m) => reasonsFor(gate, await gate.call(token, "app__drop", { m }, NO_WAIT));
    expect(await reasons("asked")).toEqual(["destructive", "follows_unknown"]);
    expect(await reasons("edited")).toEqual(["destructive", "follows_unknown"]);
    expect(await reasons("other")).toEqual(["destructive"]);
  });

  test("a read that times out has simply failed", async () => {
    const { gate, upstream, token } = await startScene([hangingOnce("get", "read")]);
    const first = gate.call(token, "app__get");
    await eventually(() => expect(upstream.calls).toHaveLength(1));
    gate.clock.advance(61 * SECOND);

    expect(await first).toMatchObject({ status: "failed", code: "SOURCE_TIMEOUT" });
    expect((await gate.call(token, "app__get")).status).toBe("done");
  });

  test("it is a new reason to hold a call that was approved without knowing of it", async () => {
    const { gate, upstream, token } = await startScene([hangingOnce("drop", "destructive")]);
    const run = (await gate.request("/api/v1/runs", { token, body: { subject: "s" } })).body;
    const [lost, twin] = [
      await gate.call(token, "app__drop", {}, NO_WAIT),
      await gate.call(run.token, "app__drop", {}, NO_WAIT),
    ];
    await gate.decide(lost.approvalId, "approve");
    await eventually(() => expect(upstream.calls).toHaveLength(1));
    gate.clock.advance(61 * SECOND);
    expect((await getCall(gate, token, lost.id, 10)).status).toBe("unknown");

    await gate.decide(twin.approvalId, "approve");

    const second = await gate.pendingApproval();
    expect(second.callId).toBe(twin.id);
    expect(await reasonsFor(gate, { approvalId: second.id })).toEqual(["destructive", "follows_unknown"]);
    expect(upstream.calls).toHaveLength(1);
    await gate.decide(second.id, "approve");
    expect((await getCall(gate, run.token, twin.id, 10)).status).toBe("done");
  });

  test("kill -9 during an approved call and a write ends both as unknown, and neither is sent again", async () => {
    const { gate, upstream, token } = await startScene([
      hangingOnce("drop", "destructive"),
      hangingOnce("put", "write"),
    ]);
    const held = await gate.call(token, "app__drop", {}, NO_WAIT);
    await gate.context.sources.stop();
    await gate.decide(held.approvalId, "approve");
    await gate.stop();
    const doomed = await startGateProcess(gate.databaseUrl);
    const headers = { "idempotency-key": "k" };
    doomed.call(token, "app__put", {}, { headers }).catch(() => {});
    await eventually(() => expect(upstream.calls).toHaveLength(2));

    await doomed.kill();

    const restarted = await startGate({ databaseUrl: gate.databaseUrl });
    expect(await restarted.call(token, "app__drop")).toMatchObject({ id: held.id, status: "unknown" });
    expect(await storyOf(restarted, held.id)).toEqual([
      "held",
      "approved",
      "dispatched",
      "settled",
      "joined",
      "collected",
    ]);
    expect((await restarted.call(token, "app__put", {}, { headers })).status).toBe("unknown");
    for (const name of ["app__drop", "app__put"]) {
      expect(await reasonsFor(restarted, await restarted.call(token, name, {}, NO_WAIT))).toContain(
        "follows_unknown",
      );
    }
    expect(upstream.calls).toHaveLength(2);
  });
});

describe("without its database", () => {
  async function sceneBehindProxy(tools) {
    const proxy = await startDatabaseProxy(await createDatabase());
    return { proxy, ...(await startScene(tools, { databaseUrl: proxy.url })) };
  }

  test("the gate runs no write, releases no result, and recovers by itself", async () => {
    const { proxy, gate, upstream, token } = await sceneBehindProxy(everyEffect());

    proxy.cut();
    for (const name of ["app__put", "app__drop", "app__get"]) {
      expect(await gate.call(token, name)).toEqual({
        error: expect.objectContaining({ code: "GATE_UNAVAILABLE" }),
      });
    }
    expect(upstream.calls.filter(({ name }) => name !== "get")).toEqual([]);

    gate.clock.advance(1001);
    const sent = upstream.calls.length;
    expect((await gate.call(token, "app__get")).error.code).toBe("GATE_UNAVAILABLE");
    expect((await gate.request("/api/health")).status).toBe(503);
    expect(upstream.calls).toHaveLength(sent);

    proxy.mend();
    const waiting = gate.call(token, "app__drop");
    await gate.decide((await gate.pendingApproval()).id, "approve");
    expect((await waiting).status).toBe("done");
    expect((await verifyRecords(gate.context)).faults).toEqual([]);
  });

  test("a write whose outcome cannot be recorded is unknown", async () => {
    const run = () => {
      proxy.cut();
      return "a result";
    };
    const { proxy, gate, token } = await sceneBehindProxy([tool("put", "write", { run })]);

    const outcome = await gate.call(token, "app__put");

    expect(outcome).toEqual({
      id: outcome.id,
      status: "unknown",
      code: "OUTCOME_UNKNOWN",
      message: expect.any(String),
    });
    proxy.mend();
    expect(await reasonsFor(gate, await gate.call(token, "app__put", {}, NO_WAIT))).toEqual([
      "follows_unknown",
    ]);
    await eventually(async () => expect((await getCall(gate, token, outcome.id)).status).toBe("unknown"));
  });
});

test("an approved call waits for its source to come back", async () => {
  const { gate, upstream, token } = await startScene();
  const held = await gate.call(token, "app__drop", {}, NO_WAIT);
  await upstream.stop();
  await gate.decide(held.approvalId, "approve");
  expect(await gate.call(token, "app__put")).toMatchObject({ status: "failed", code: "SOURCE_UNAVAILABLE" });

  const revived = await startScriptedUpstream({ tools: everyEffect(), port: upstream.port });
  gate.clock.advance(15 * SECOND);

  expect((await getCall(gate, token, held.id, 20)).status).toBe("done");
  expect(revived.calls).toEqual([{ name: "drop", arguments: {} }]);
  await revived.stop();
});
