import { expect, test } from "vitest";
import { createTeam } from "@/lib/agents/teams";
import { adminTokenActor } from "@/lib/core/actor";
import { Recorder } from "@/lib/records/recorder";
import { addPerson } from "@/test/approvers";
import { startGate } from "@/test/gate";
import { filledCells, queryOf, startHistory } from "@/test/history";
import { eventually, startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { listTraces } from "../../traces";
import { exportSheet } from "../export";
import { readScope } from "../scope";
import { recordsBehind } from "../sheet";
import { tallyRecords } from "../tally/tally";
import { readAttention, readSourceHealth } from "./attention";
import { readOverview } from "./overview";

const steps = (micros: object) =>
  Object.fromEntries(Object.entries(micros).map(([name, micros]) => [name, { outcome: "ok", micros }]));
const allowed = (micros = 300) => [
  "settled",
  "done",
  { verdict: "allow", steps: steps({ decide: micros, execute: 9_000_000 }) },
];

/** Midnight in Kathmandu is 18:15 UTC. */
async function startWeek() {
  const history = await startHistory("2030-03-12T12:00:00Z");
  const { gate, call } = history;
  const owner = await addPerson(gate, "owner", "member");
  const team = await gate.change((change) => createTeam(change, { name: "ops" }));
  const a = (await gate.addAgent("a", [], { ownerId: owner.id })).id;
  const b = (await gate.addAgent("b", [], { teamId: team.id })).id;

  await call("2030-03-05T18:14:59Z", a, allowed());
  await call("2030-03-10T18:14:59Z", a, allowed());
  const warned = await call(
    "2030-03-10T18:15:00Z",
    a,
    ["dispatched", "running", { verdict: "warn", steps: steps({ decide: 400 }) }],
    [
      "settled",
      "done",
      { steps: steps({ execute: 5000, inspect: 600 }), inspection: { masked: { phone: 2, email: 3 } } },
    ],
  );
  await call("2030-03-11T10:00:00Z", b, ["denied", "denied", { verdict: "deny", code: "FLOW_DENIED" }]);
  await call("2030-03-11T10:01:00Z", b, [
    "denied",
    "denied",
    { rules: { verdict: "allow" }, verdict: "deny", code: "POLICY_DENIED" },
  ]);
  const rejudged = await call(
    "2030-03-11T18:14:00Z",
    b,
    ["held", "pending", { verdict: "hold", reasons: ["personal_data"] }],
    ["approved", "pending", {}],
    ["denied", "denied", { verdict: "deny", code: "FLOW_DENIED" }],
  );
  await call("2030-03-12T01:00:00Z", b, ["held", "pending", { verdict: "hold", reasons: ["destructive"] }]);
  await call("2030-03-12T11:59:00Z", b, [
    "settled",
    "done",
    { verdict: "mask", steps: steps({ decide: 20_000 }), inspection: { masked: { card: 1 } } },
  ]);
  await tallyRecords(history.context);

  const read = async (query = {}, actor?) =>
    readOverview(
      history.context,
      await history.scope("overview", { zone: "Asia/Kathmandu", ...query }, actor),
    );
  return { ...history, a, b, owner, warned, rejudged, read };
}

const about = (ms: number) => expect.toSatisfy((value) => Math.abs(value / ms - 1) <= 0.091);

test("each figure of a week, by the viewer's days and under each filter", async () => {
  const { read, owner, context } = await startWeek();
  const { totals, sheets } = await read();
  expect(totals).toEqual({
    calls: 7,
    allow: 1,
    warn: 1,
    mask: 1,
    hold: 2,
    deny: 2,
    masked: 6,
    stopped: 2,
    ended: 3,
    p50: about(1),
    p95: about(20),
  });
  expect(
    filledCells(sheets.verdicts, "allow", "warn", "mask", "hold", "deny", "masked", "stopped", "p50"),
  ).toEqual([
    ["2030-03-10", 1, 0, 0, 0, 0, 0, 0, about(0.3)],
    ["2030-03-11", 0, 1, 0, 1, 2, 5, 2, about(1)],
    ["2030-03-12", 0, 0, 1, 1, 0, 1, 0, about(20)],
  ]);
  expect(filledCells((await read({ zone: "UTC" })).sheets.verdicts, "calls")).toEqual([
    ["2030-03-10", 2],
    ["2030-03-11", 3],
    ["2030-03-12", 2],
  ]);
  expect(filledCells((await read({ range: "24h" })).sheets.verdicts, "calls")).toEqual([
    ["2030-03-11 23:00", 1],
    ["2030-03-12 06:00", 1],
    ["2030-03-12 17:00", 1],
  ]);

  const calls = async (query, actor?) => (await read(query, actor)).totals.calls;
  expect(await calls({ range: "30d" })).toBe(8);
  expect(await calls({ agent: "a" })).toBe(2);
  expect(await calls({ team: "ops" })).toBe(5);
  expect(await calls({ team: "ops", agent: "a" })).toBe(0);
  expect(await calls({}, owner)).toBe(2);
  expect(await calls({ agent: "b" }, owner)).toBe(0);
  expect(await calls({ agent: "*" }, owner)).toBe(0);
  await expect(calls({ zone: "Mars/Olympus" })).rejects.toThrow("zone: must be a time zone");

  const { text } = await exportSheet(context, owner, {
    dashboard: "overview",
    sheet: "masked",
    zone: "Asia/Kathmandu",
  });
  expect(text).toContain('"2030-03-11",5\r\n"2030-03-12",0\r\n');
});

test("each figure opens the calls that it counted", async () => {
  const { read, context, warned, rejudged, call, a } = await startWeek();
  const { sheets } = await read();
  const open = async (...parts) =>
    (await listTraces(context, adminTokenActor, queryOf(recordsBehind(sheets.verdicts, ...parts)))).items.map(
      ({ id }) => id,
    );

  for (const row of sheets.verdicts.rows) {
    for (const column of [...sheets.verdicts.columns, ...sheets.stopped.columns]) {
      expect(await open(row, column), `${row.label} ${column.key}`).toHaveLength(row.values[column.key]);
    }
  }
  expect(await open(sheets.masked.rows[5], sheets.masked.columns[0])).toEqual([warned]);
  expect(await open({ filter: { counted: "hold", status: "denied" } })).toEqual([rejudged]);
  expect(await open({ filter: { team: "ops" } })).toHaveLength(5);

  const notYetAdded = await call("2030-03-07T00:00:00Z", a, allowed());
  expect(await open(sheets.verdicts.rows[1])).toEqual([notYetAdded]);
});

test("records are added once, whichever process does it and in whatever order their ids commit", async () => {
  const { gate, context, clock, scope, call } = await startHistory("2030-03-12T12:00:00Z");
  const replica = await startGate({ databaseUrl: gate.databaseUrl, clock });
  const totals = async () => {
    await Promise.all([context, replica.context, context, replica.context].map(tallyRecords));
    return (await readOverview(context, await scope("overview"))).totals;
  };

  await context.db.$transaction(async (db) => {
    await db.$executeRaw`
      INSERT INTO records (chain, seq, at, kind, trace_id, agent_id, status, data, hash)
      VALUES ('chn_slow', 1, '2030-03-12T11:00Z', 'call.denied', 'call_slow', 'a', 'denied', '{"verdict":"deny"}', '')`;
    await call("2030-03-12T11:01:00Z", "a", allowed());
    expect(await totals()).toMatchObject({ allow: 1, deny: 0 });
  });
  expect(await totals()).toMatchObject({ allow: 1, deny: 1 });

  // More than are timed in one pass: nine in ten take 1 ms, and the last tenth 50 ms.
  const recorder = new Recorder(context);
  const burst = Array.from({ length: 999 }, (_, n) => {
    const [, status, data] = allowed(n < 900 ? 1000 : 50_000);
    return recorder.append({
      kind: "call.settled",
      status,
      traceId: `call_${n}`,
      agentId: "a",
      runId: "a",
      tool: "app__get",
      data,
    });
  });
  await Promise.all(burst);
  expect(await totals()).toMatchObject({ allow: 1000, deny: 1, ended: 1000, p50: about(1), p95: about(50) });
});

test("real calls are counted in the background, and what waits needs attention", async () => {
  const { gate, token } = await startScene([
    tool("get", "read", { run: () => "Write to ana@example.com" }),
    tool("drop", "destructive"),
  ]);
  const { context } = gate;
  await gate.call(token, "app__get");
  await gate.call(token, "app__missing");
  await gate.call(token, "app__drop", {}, { waitSeconds: 0 });

  const scope = await readScope(context, adminTokenActor, "overview", {});
  await eventually(async () =>
    expect((await readOverview(context, scope)).totals).toMatchObject({
      allow: 1,
      deny: 1,
      hold: 1,
      masked: 1,
      ended: 1,
    }),
  );
  expect(await readAttention(context, scope)).toMatchObject({
    backlog: { waiting: 1, expiring: 0 },
    findings: 0,
    unknown: 0,
    alerts: [],
  });
  expect(await readSourceHealth(context, scope)).toMatchObject([
    { name: "app", health: "up", lastFaultAt: null },
  ]);

  const ofMember = await readScope(context, await addPerson(gate, "member", "member"), "overview", {});
  expect((await readAttention(context, ofMember)).backlog.waiting).toBe(0);
  expect(await readSourceHealth(context, ofMember)).toEqual([]);
});
