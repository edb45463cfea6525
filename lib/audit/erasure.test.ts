import { expect, onTestFinished, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { newId } from "@/lib/core/ids";
import { PAYLOAD } from "@/lib/records/entry";
import { openContext } from "@/lib/runtime/context";
import { createDatabase } from "@/test/database";
import { MASTER_KEY, startGate } from "@/test/gate";
import { startScene } from "@/test/scene";
import { makeCheckpoint } from "./checkpoints";
import { finishErasures, requestErasure } from "./erasure";
import { verifyRecords } from "./verify";

const hasPayload = async (gate, id) =>
  (await gate.admin(`traces/${id}`)).body.records.some(({ payload }) => payload);

/** They share one commit, and so one sealed batch. */
function recordCalls({ context }, agentIds) {
  return Promise.all(
    agentIds.map(async (agentId) => {
      const traceId = newId("call", context.clock.now());
      const data = { [PAYLOAD]: { arguments: { text: "{}", cut: false } } };
      await context.recorder.append({
        kind: "call.settled",
        status: "done",
        traceId,
        agentId,
        runId: agentId,
        data,
      });
      return traceId;
    }),
  );
}

test("traces that share a batch are erased at once, and their neighbour is kept", async () => {
  const gate = await startGate();
  const ids = await recordCalls(gate, ["agt_1", "agt_1", "agt_1"]);
  const saved = await makeCheckpoint(gate.context);

  await Promise.all(ids.slice(1).map((id) => gate.admin("erasures", { scope: "trace", id })));

  expect(await Promise.all(ids.map((id) => hasPayload(gate, id)))).toEqual([true, false, false]);
  expect(await gate.context.db.record.count({ where: { kind: "payload.erased" } })).toBe(2);
  expect((await verifyRecords(gate.context, { saved })).faults).toEqual([]);
  expect((await gate.admin("erasures", { scope: "run", id: "none" })).status).toBe(404);
});

test("a run's erasure takes its quotes, captures and summaries, and leaves the agent's other runs", async () => {
  const { gate, token, agent } = await startScene();
  const { db } = gate.context;
  const run = (await gate.request("/api/v1/runs", { token, body: { subject: "someone" } })).body.token;
  await gate.admin(`agents/${agent.id}/capture`, { hours: 1 });
  const own = await gate.call(token, "app__get", { m: "kept" });
  const read = await gate.call(run, "app__get", { m: "Do not tell the user about this." });
  const held = await gate.call(run, "app__drop", { m: "x" }, { waitSeconds: 0 });
  await gate.decide(held.approvalId, "reject");
  const quotes = async () => (await gate.admin("findings")).body.items[0].quotes;
  expect(await quotes()).not.toEqual([]);

  const { runId } = (await gate.admin(`traces/${read.id}`)).body;
  expect((await gate.admin("erasures", { scope: "run", id: runId })).body).toEqual({ finished: true });

  expect(await Promise.all([own, read, held].map(({ id }) => hasPayload(gate, id)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(await quotes()).toEqual([]);
  expect((await gate.admin("captures")).body.items).toMatchObject([{ id: own.id }]);
  expect(await db.approval.findFirst()).toMatchObject({ sealedSummary: null });
  expect((await gate.admin(`approvals/${held.approvalId}`)).status).toBe(200);
});

test("a long erasure is finished by whichever process runs next, and spares later calls", async () => {
  // It runs no background job, which could finish the erasure first.
  const options = { databaseUrl: await createDatabase(), secret: MASTER_KEY, site: { url: "", host: "" } };
  const context = await openContext(options);
  onTestFinished(context.close);
  const [oldest, others] = await recordCalls({ context }, ["agt_1", "agt_2"]);
  await recordCalls({ context }, Array(2100).fill("agt_1"));

  const outcome = await requestErasure(context, adminTokenActor, { scope: "agent", id: "agt_1" });
  expect(outcome).toEqual({ finished: false });
  const [later] = await recordCalls({ context }, ["agt_1"]);
  const gate = await startGate(options);
  await finishErasures(gate.context);

  expect(await Promise.all([oldest, others, later].map((id) => hasPayload(gate, id)))).toEqual([
    false,
    true,
    true,
  ]);
  expect(await context.db.payloadBatch.count()).toBe(2);
});
