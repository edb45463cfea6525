import { expect, test } from "vitest";
import { decideGroup } from "@/lib/approvals/decide-group";
import { adminTokenActor } from "@/lib/core/actor";
import { addPerson, largeAmounts, startDesk } from "@/test/approvers";
import { cells, filledCells, queryOf, startHistory } from "@/test/history";
import { readScope } from "../scope";
import { recordsBehind } from "../sheet";
import { readFatigue } from "./fatigue";
import { listDecisions, listPrompts } from "./lists";

async function startTwoDays() {
  const history = await startHistory("2030-03-12T12:00:00Z");
  const { gate, prompt } = history;
  const [ana, ben, owner] = [
    await addPerson(gate, "Ana"),
    await addPerson(gate, "Ben"),
    await addPerson(gate, "Owner", "member"),
  ];
  const a = (await gate.addAgent("a", [])).id;
  const b = (await gate.addAgent("b", [], { ownerId: owner.id })).id;
  const on11 = (time) => `2030-03-11T${time}:00Z`;

  // Ana works through eight requests from 08:50, and one more after a long pause.
  for (const [settled, lookedMs, status, agent = a] of [
    ["09:00", 20_000],
    ["09:01", 10_000, "rejected"],
    ["09:02", 8000],
    ["09:03", 5000],
    ["09:04", 3000],
    ["09:14", 2999],
    ["09:15", 1000, "approved", b],
    ["09:59", 1000],
    ["10:30", 40_000],
  ]) {
    await prompt(agent, { opened: on11("08:50"), settled: on11(settled), by: ana.id, lookedMs, status });
  }
  await prompt(a, { opened: on11("23:49"), settled: on11("23:50"), by: ben.id, channel: "chat" });
  await prompt(a, { opened: on11("23:49"), settled: on11("23:51"), by: ben.id, inBulk: true, lookedMs: 500 });
  await prompt(a, { opened: on11("23:49"), settled: on11("23:51"), by: ben.id, inBulk: true, lookedMs: 500 });
  await prompt(a, {
    opened: on11("23:00"),
    settled: "2030-03-12T08:00:00Z",
    by: "admin-token",
    channel: "api",
    lookedMs: 100,
    status: "rejected",
  });
  await prompt(a, { opened: on11("23:30"), settled: "2030-03-12T00:30:00Z", status: "expired" });
  await prompt(a, { opened: on11("12:00"), settled: on11("12:05"), status: "cancelled" });
  await prompt(b, { opened: "2030-03-12T11:05:00Z", status: "pending", expires: "2030-03-12T12:05:00Z" });

  const scope = (query = {}, actor?) => history.scope("fatigue", query, actor);
  return {
    ...history,
    owner,
    scope,
    read: async (query?, actor?) => readFatigue(history.context, await scope(query, actor)),
  };
}

test("each figure of two days", async () => {
  const { read, owner } = await startTwoDays();
  const { totals, untimed, backlog, sheets } = await read();

  // The waits in minutes: 1, 2, 2, 10, 11, 12, 13, 14, 24, 25, 69, 100, 540.
  expect(totals).toEqual({
    prompts: 16,
    expired: 1,
    decisions: 13,
    approved: 11,
    rejected: 2,
    approvalRate: 11 / 13,
    waited: 780_000,
    waitedP95: 32_400_000,
    timed: 9,
    looked: 5000,
    timedApprovals: 8,
    stamps: 3,
    stampRate: 3 / 8,
    streak: 7,
  });
  expect(untimed).toEqual({ card: 0, chat: 1, bulk: 2, api: 1 });
  expect(backlog).toEqual({ waiting: 1, expiring: 1, oldestAt: new Date("2030-03-12T11:05:00Z") });

  expect(
    cells(
      sheets.people,
      "decisions",
      "approvalRate",
      "stampRate",
      "looked",
      "waited",
      "perHour",
      "busiestHour",
      "streak",
    ),
  ).toEqual([
    ["Ana", 9, 8 / 9, 3 / 8, 5000, 840_000, 4.5, 8, 7],
    ["Ben", 3, 1, null, null, 120_000, 3, 3, 1],
    [expect.stringMatching(/admin token/i), 1, 0, null, null, 32_400_000, 1, 1, 0],
  ]);
  // A pause of exactly ten minutes keeps a sitting going, so only 09:14 and 09:15 come after a fifth decision.
  expect(filledCells(sheets.sittings, "decisions", "approvalRate", "stampRate", "looked")).toEqual([
    ["1st–5th", 8, 7 / 8, 1 / 6, 8000],
    ["6th–10th", 2, 1, 1, 1000],
  ]);
  expect(cells(sheets.looking, "approved", "rejected")).toEqual([
    ["< 3 s", 3, 0],
    ["3–10 s", 3, 0],
    ["10–30 s", 1, 1],
    ["30–60 s", 1, 0],
    ["≥ 1 min", 0, 0],
  ]);
  expect(filledCells(sheets.habits, "decisions", "approvalRate")).toEqual([
    ["2030-03-11", 12, 11 / 12],
    ["2030-03-12", 1, 0],
  ]);
  expect(
    filledCells(sheets.prompts, "approved", "rejected", "expired", "cancelled", "pending", "backlog"),
  ).toEqual([
    ["2030-03-11", 11, 2, 1, 1, 0, 2],
    ["2030-03-12", 0, 0, 0, 0, 1, 1],
  ]);

  expect(filledCells((await read({ range: "90d" })).sheets.habits, "decisions")).toEqual([
    ["2030-03-11", 13],
  ]);

  const inKolkata = (await read({ zone: "Asia/Kolkata" })).sheets;
  expect(cells(inKolkata.hours, "5", "14", "15", "16").slice(0, 2)).toEqual([
    ["Ana", 0, 7, 1, 1],
    ["Ben", 3, 0, 0, 0],
  ]);
  expect(filledCells(inKolkata.habits, "decisions")).toEqual([
    ["2030-03-11", 9],
    ["2030-03-12", 4],
  ]);

  // A filter keeps a decision's real place in its sitting. A member learns nothing of other agents' requests.
  expect(filledCells((await read({ agent: "b" })).sheets.sittings, "decisions", "streak")).toEqual([
    ["6th–10th", 1, 5],
  ]);
  expect((await read({}, owner)).totals).toMatchObject({ prompts: 2, decisions: 1, streak: 1 });
});

test("each count opens as many records", async () => {
  const { read, scope, context, owner } = await startTwoDays();
  const { sheets } = await read({ range: "7d", zone: "Asia/Kolkata" });
  for (const sheet of Object.values(sheets)) {
    const counts = sheet.columns.filter(
      ({ unit, key }) => unit === "count" && !["streak", "busiestHour"].includes(key),
    );
    for (const row of sheet.rows) {
      for (const column of counts.filter(({ key }) => row.values[key])) {
        const query = queryOf(recordsBehind(sheet, row, column));
        const list =
          sheet === sheets.prompts
            ? listPrompts(context, adminTokenActor, query)
            : listDecisions(context, await scope(query), query);
        expect((await list).items, `${row.label}, ${column.label}`).toHaveLength(row.values[column.key]);
      }
    }
  }
  expect((await listPrompts(context, owner, {})).items).toMatchObject([
    { agent: "b", status: "pending" },
    { agent: "b" },
  ]);
  expect((await listDecisions(context, await scope({}, owner), {})).items).toMatchObject([
    { person: "Ana", tool: "app__drop" },
  ]);
});

test("a quick decision on a card is a rubber stamp, and one on a group is not", async () => {
  const { gate, token, context, person, approve } = await startDesk(largeAmounts());
  const ana = await person("ana");
  const hold = (amount) => gate.call(token, "app__put", { amount }, { waitSeconds: 0 });
  await approve(ana, await hold(600), { lookedMs: 900 });
  const requests = [await hold(700), await hold(800)].map(({ approvalId }) => ({
    id: approvalId,
    revision: 1,
  }));
  await decideGroup(context, ana, { decision: "approve", requests, lookedMs: 900 });

  expect(await readFatigue(context, await readScope(context, ana, "fatigue", {}))).toMatchObject({
    totals: { prompts: 3, approved: 3, stamps: 1, timedApprovals: 1 },
    untimed: { bulk: 2 },
  });
});
