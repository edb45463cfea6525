import fc from "fast-check";
import { expect, test } from "vitest";
import { setAgentStatus } from "@/lib/agents/access";
import { verifyRecords } from "@/lib/audit/verify";
import { HOUR } from "@/lib/core/clock";
import { startGate } from "@/test/gate";
import { eventually, startScene } from "@/test/scene";

const step = fc.record({
  action: fc.constantFrom("call", "call", "leave", "approve", "approve", "reject", "pause", "expire"),
  onReplica: fc.boolean(),
  variant: fc.nat(1),
});

/** Rounds follow one another; the steps of one round race. */
const rounds = fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), {
  minLength: 3,
  maxLength: 7,
  size: "max",
});

test("however calls, decisions, pauses and expiry interleave, only approved calls run, each once", async () => {
  const { gate, upstream } = await startScene();
  const replica = await startGate({ databaseUrl: gate.databaseUrl, clock: gate.clock });
  const { db } = gate.context;
  let agents = 0;

  async function perform(agent, { action, onReplica, variant }) {
    const here = onReplica ? replica : gate;
    const args = { m: `${agent.id} ${variant}` };
    if (action === "call") return here.call(agent.token, "app__drop", args, { waitSeconds: 0 });
    if (action === "leave") {
      return here.call(agent.token, "app__drop", args, { signal: AbortSignal.timeout(30) }).catch(() => {});
    }
    if (action === "expire") return gate.clock.advance(HOUR / 2);
    if (action === "pause") {
      await here.change((change) => setAgentStatus(change, { id: agent.id, status: "paused" }));
      return here.change((change) => setAgentStatus(change, { id: agent.id, status: "active" }));
    }
    const { items } = (await here.admin(`approvals?agent=${agent.id}`)).body;
    return items.length > 0 && here.decide(items[variant % items.length].id, action);
  }

  await fc.assert(
    fc.asyncProperty(rounds, async (plan) => {
      const agent = await gate.addAgent(`bot-${agents++}`, ["app__drop"]);
      await replica.context.snapshots.refresh();
      for (const round of plan) await Promise.all(round.map((each) => perform(agent, each)));
    }),
    { seed: 20_270_102, numRuns: 40, endOnFailure: true },
  );
  await gate.change(async (change) => {
    for (const { id } of await db.agent.findMany()) await setAgentStatus(change, { id, status: "revoked" });
  });
  await eventually(async () => expect(await db.heldCall.count({ where: { endedAt: null } })).toBe(0));

  const records = await db.record.findMany({ where: { traceId: { not: null } }, orderBy: { id: "asc" } });
  const stories = new Map();
  for (const { traceId, kind, status } of records) {
    if (status) stories.set(traceId, `${stories.get(traceId) ?? ""}${kind.replace("call.", " ")}`);
  }
  const ending = "(expired|cancelled)";
  const lawful = new RegExp(
    `^( denied|( held approved)*( held (rejected|${ending})| held approved (dispatched settled|denied|${ending})))$`,
  );
  for (const story of stories.values()) expect(story).toMatch(lawful);

  const count = (status) => db.heldCall.count({ where: { status } });
  expect(await count("done")).toBeGreaterThan(5);
  // A jump of the clock can time out a call before or after its source has heard of it.
  expect(upstream.calls.length).toBeGreaterThanOrEqual(await count("done"));
  expect(upstream.calls.length).toBeLessThanOrEqual((await count("done")) + (await count("unknown")));
  expect((await verifyRecords(gate.context)).faults).toEqual([]);
}, 120_000);
