import { expect, test } from "vitest";
import { editWhitelist } from "@/lib/agents/grants";
import { createTeam } from "@/lib/agents/teams";
import { adminTokenActor, configFileActor } from "@/lib/core/actor";
import { DAY } from "@/lib/core/clock";
import { applyChange } from "@/lib/records/change";
import { addPerson } from "@/test/approvers";
import { startGate } from "@/test/gate";
import { cells, queryOf, startHistory } from "@/test/history";
import { tool } from "@/test/tools";
import { listGrantEvents } from "../../grant-events";
import { readScope } from "../scope";
import { recordsBehind } from "../sheet";
import { tallyRecords } from "../tally/tally";
import { readGrowth } from "./growth";
import { previewRevocation, revokeUnused } from "./revoke";
import { listGrantedTools } from "./usage";

test("size, net additions, trend and routes of a month", async () => {
  // A Tuesday. The range begins on Monday, 11 February.
  const { gate, context, scope, grantEvents } = await startHistory("2030-03-12T12:00:00Z");
  const owner = await addPerson(gate, "owner", "member");
  const a = (await gate.addAgent("a", [])).id;
  const b = (await gate.addAgent("b", [], { ownerId: owner.id })).id;
  await grantEvents("2030-01-01T09:00:00Z", a, 4, { route: "file" });
  await grantEvents("2030-02-12T09:00:00Z", a, 1);
  await grantEvents("2030-02-19T09:00:00Z", a, 3, { route: "request", effect: "write" });
  await grantEvents("2030-02-20T09:00:00Z", a, -1, { route: "expiry", effect: "write" });
  await grantEvents("2030-02-26T09:00:00Z", b, 5, { route: "team" });
  await grantEvents("2030-02-27T09:00:00Z", b, 2, { route: "request" });
  await grantEvents("2030-03-05T09:00:00Z", a, -1, { route: "reclassified" });
  await grantEvents("2030-03-05T09:00:00Z", a, 1, { route: "reclassified", effect: "destructive" });
  await grantEvents("2030-03-10T15:00:00Z", a, 9, { route: "wildcard", effect: "destructive" });

  const { totals, sheets } = await readGrowth(context, await scope("growth"));
  // The line through 1, 2, 2, 9 rises by 12 / 5.
  expect(totals).toMatchObject({ size: 23, destructive: 10, net: 14, trend: 2.4 });
  expect(cells(sheets.weeks, "added", "removed", "net", "setUp")).toEqual([
    ["2030-02-11", 1, 0, 1, 0],
    ["2030-02-18", 3, -1, 2, 0],
    ["2030-02-25", 2, 0, 2, 5],
    ["2030-03-04", 9, 0, 9, 0],
    ["2030-03-11", 0, 0, 0, 0],
  ]);
  expect(cells(sheets.routes, "added", "share")).toEqual([
    ["Wildcard", 9, 0.45],
    ["Team", 5, 0.25],
    ["Tool request", 5, 0.25],
    ["Console", 1, 0.05],
  ]);
  const someDays = (rows) => [0, 8, 22, 29].map((day) => rows[day]);
  expect(someDays(cells(sheets.effects, "read", "write", "destructive"))).toEqual([
    ["2030-02-11", 4, 0, 0],
    ["2030-02-19", 5, 3, 0],
    ["2030-03-05", 11, 2, 1],
    ["2030-03-12", 11, 2, 10],
  ]);
  expect(sheets.agents.columns.map(({ label }) => label)).toEqual(["a", "b"]);
  expect(someDays(cells(sheets.agents, a, b))).toEqual([
    ["2030-02-11", 4, 0],
    ["2030-02-19", 8, 0],
    ["2030-03-05", 7, 7],
    ["2030-03-12", 16, 7],
  ]);

  // In Seoul the nine came at the first moment of Monday.
  const inSeoul = await readGrowth(context, await scope("growth", { zone: "Asia/Seoul" }));
  expect(cells(inSeoul.sheets.weeks, "net").slice(-2)).toEqual([
    ["2030-03-04", 0],
    ["2030-03-11", 9],
  ]);
  // That week has already outgrown the last, so the line goes through 1, 2, 2, 0, 9.
  expect(inSeoul.totals.trend).toBeCloseTo(1.4);
  expect((await readGrowth(context, await scope("growth", {}, owner))).totals).toMatchObject({
    size: 7,
    net: 2,
    trend: null,
  });

  const requested = queryOf(recordsBehind(sheets.routes, sheets.routes.rows[2], sheets.routes.columns[0]));
  expect((await listGrantEvents(context, adminTokenActor, requested)).items).toHaveLength(5);
  expect((await listGrantEvents(context, owner, requested)).items).toHaveLength(2);
});

test("unused tools are revoked in one step, but for those of a team or the file", async () => {
  const gate = await startGate();
  const { context, clock } = gate;
  const names = ["used", "idle", "wild_used", "wild_idle", "team", "file", "late"];
  await gate.addScriptedSource(
    "app",
    names.map((name) => tool(name, "read")),
  );
  const team = await gate.change((change) => createTeam(change, { name: "ops" }));
  const { id: agentId, token } = await gate.addAgent("bot", ["app__used", "app__idle", "app__team"], {
    teamId: team.id,
  });
  const grant = (holder, pattern, { actor = adminTokenActor, seconds = null } = {}) =>
    applyChange(context, actor, (change) => editWhitelist(change, { holder, add: [pattern], seconds }));
  await grant({ agentId }, "app__wild*", { seconds: 100 * 86_400 });
  await grant({ teamId: team.id }, "app__team");
  await grant({ agentId }, "app__file", { actor: configFileActor });

  await gate.call(token, "app__idle");
  await gate.call(token, "app__late");
  clock.advance(31 * DAY);
  await grant({ agentId }, "app__late");
  await gate.call(token, "app__used");
  await tallyRecords(context);

  const scope = await readScope(context, adminTokenActor, "growth", {});
  expect(
    cells((await readGrowth(context, scope)).sheets.usage, "granted", "used", "unused", "recent"),
  ).toEqual([["bot", 7, 1, 5, 1]]);
  expect((await listGrantedTools(context, scope, { state: "recent" })).items).toMatchObject([
    { tool: "app__late", lastAt: null },
  ]);
  expect(await previewRevocation(context, scope)).toEqual({
    revoked: 3,
    wildcards: 1,
    keptByTeam: 1,
    keptByFile: 1,
  });

  await expect(revokeUnused(context, await addPerson(gate, "ana"), { expected: 3 })).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
  await expect(revokeUnused(context, adminTokenActor, { expected: 2 })).rejects.toMatchObject({
    code: "CONFLICT",
  });

  // Called after the preview was shown, so it stays.
  await gate.call(token, "app__wild_used");
  expect(await revokeUnused(context, adminTokenActor, { expected: 3 })).toMatchObject({ revoked: 2 });
  expect(await context.db.grant.findMany({ where: { agentId }, orderBy: { pattern: "asc" } })).toMatchObject([
    { pattern: "app__file" },
    { pattern: "app__late" },
    { pattern: "app__team" },
    { pattern: "app__used" },
    { pattern: "app__wild_used", expiresAt: expect.any(Date) },
  ]);
  expect(await gate.call(token, "app__wild_idle")).toMatchObject({ code: "TOOL_NOT_GRANTED" });
  const { items } = await listGrantEvents(context, adminTokenActor, { action: "removed" });
  expect(items.map(({ tool }) => tool).sort()).toEqual(["app__idle", "app__wild_idle"]);
  expect(items.map(({ cause }) => cause)).toEqual(["unused tools revoked", "unused tools revoked"]);
});
