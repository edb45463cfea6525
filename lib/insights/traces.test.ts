import { expect, test, vi } from "vitest";
import { removeAgent } from "@/lib/agents/manage-agents";
import { HOUR } from "@/lib/core/clock";
import { latch, tool } from "@/test/tools";
import { idsOf, startGateWithAgents } from "@/test/traffic";
import { traceFilterChoices } from "./trace-filters";
import { getTrace, listTraces } from "./traces";

test("a trace is listed once, under its latest status", async () => {
  const slow = latch();
  const { gate, context, auditor, source, mine } = await startGateWithAgents([
    tool("slow", "destructive", slow),
  ]);
  const { id, approvalId } = await gate.call(mine.token, "crm__slow", {}, { waitSeconds: 0 });
  async function listedUnder() {
    const statuses = ["pending", "running", "done"];
    const pages = await Promise.all(statuses.map((status) => listTraces(context, auditor, { status })));
    return pages.flatMap(({ items }) => items.map(({ status }) => status));
  }
  expect(await listedUnder()).toEqual(["pending"]);

  await gate.decide(approvalId, "approve");
  await vi.waitUntil(() => source.calls.length === 1, { timeout: 10_000 });
  expect(await listedUnder()).toEqual(["running"]);

  slow.open();
  await gate.request(`/api/v1/calls/${id}?waitSeconds=10`, { token: mine.token });
  expect(await listedUnder()).toEqual(["done"]);
  expect((await listTraces(context, auditor, {})).items).toMatchObject([{ id, verdict: "hold", approvalId }]);
  expect((await getTrace(context, auditor, id)).records).toMatchObject([
    { kind: "call.held", reasons: ["destructive"] },
    { kind: "call.approved", actorId: "admin-token" },
    { kind: "call.dispatched" },
    { kind: "call.settled", steps: { execute: { outcome: "answered" } } },
    { kind: "call.collected" },
  ]);
});

test("filters and search", async () => {
  const { gate, context, auditor, mine, other, hold } = await startGateWithAgents();
  const read = await gate.call(mine.token, "crm__look");
  const denied = await gate.call(other.token, "crm__nothing");
  const later = new Date(gate.clock.now() + HOUR / 2).toISOString();
  gate.clock.advance(HOUR);
  await context.snapshots.refresh();
  const run = (await gate.request("/api/v1/runs", { token: mine.token, body: { subject: "user-7" } })).body;
  const held = await hold(run, 1);
  const { runId } = await getTrace(context, auditor, held.id);

  const cases = [
    [{}, [held, denied, read]],
    [{ status: "denied" }, [denied]],
    [{ agent: "mine" }, [held, read]],
    [{ agent: "mine", tool: "crm__look" }, [read]],
    [{ since: later }, [held]],
    [{ until: later }, [denied, read]],
    [{ q: " LOO " }, [read]],
    [{ q: "oth" }, [denied]],
    [{ q: "%" }, []],
    [{ q: read.id }, [read]],
    [{ q: held.approvalId }, [held]],
    [{ q: runId }, [held]],
    [{ q: other.id }, [denied]],
  ];
  for (const [query, expected] of cases) {
    expect(idsOf(await listTraces(context, auditor, query)), JSON.stringify(query)).toEqual(
      expected.map(({ id }) => id),
    );
  }
  await expect(listTraces(context, auditor, { q: "a\0" })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
});

test("a member finds only their own agents' calls, however they ask", async () => {
  const { gate, context, member, mine, other, hold } = await startGateWithAgents();
  await gate.addScriptedSource("hr", [tool("salaries", "read")]);
  const own = await gate.call(mine.token, "crm__look");
  const foreign = await hold(other, 1);

  expect(idsOf(await listTraces(context, member, { q: "crm" }))).toEqual([own.id]);
  for (const query of [{ agent: other.id }, { q: foreign.id }, { q: foreign.approvalId }, { q: "other" }]) {
    expect(idsOf(await listTraces(context, member, query))).toEqual([]);
  }
  await expect(getTrace(context, member, foreign.id)).rejects.toMatchObject({ code: "NOT_FOUND" });
  expect(await traceFilterChoices(context, member)).toEqual({
    agents: [{ id: mine.id, name: "mine" }],
    tools: ["crm__look", "crm__wipe"],
  });
});

test("a removed agent's calls are still found by its id", async () => {
  const { gate, context, auditor, other } = await startGateWithAgents();
  const { id } = await gate.call(other.token, "crm__look");
  await gate.change((change) => removeAgent(change, { id: other.id }));

  expect((await listTraces(context, auditor, { agent: other.id })).items).toMatchObject([
    { id, agent: null },
  ]);
});
