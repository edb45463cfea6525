import { expect, test } from "vitest";
import { addPerson } from "@/test/approvers";
import { channelTo, deliveriesOf } from "@/test/channels";
import { startGate } from "@/test/gate";
import { startHistory } from "@/test/history";
import { startWebhookReceiver } from "@/test/receivers";
import { refreshDashboards } from "../refresh";
import { listAlerts } from "./list";

async function startWatching() {
  const history = await startHistory("2030-03-12T12:00:00Z");
  const { gate, context, clock } = history;
  const replica = await startGate({ databaseUrl: gate.databaseUrl, clock });
  await channelTo(gate, startWebhookReceiver(), { events: ["alert"] });
  return {
    ...history,
    shown: async (actor?) => listAlerts(context, await history.scope("overview", {}, actor)),
    /** Every alert so far, once both processes have looked. */
    async sent() {
      await Promise.all([context, replica.context].map(refreshDashboards));
      return (await deliveriesOf(gate)).map(({ event }) => event);
    },
  };
}

test("growth that speeds up is announced once an episode", async () => {
  const { gate, clock, grantEvents, sent, shown } = await startWatching();
  const [runaway, fresh] = [(await gate.addAgent("runaway", [])).id, (await gate.addAgent("fresh", [])).id];
  await grantEvents("2030-01-01T00:00:00Z", runaway, 30);
  await grantEvents("2030-02-20T00:00:00Z", runaway, 12);
  await grantEvents("2030-03-10T00:00:00Z", runaway, 6);
  await grantEvents("2030-03-11T00:00:00Z", fresh, 40);
  // Six is only twice the usual three, and the forty are a set-up.
  expect(await sent()).toEqual([]);

  await grantEvents("2030-03-12T00:00:00Z", runaway, 1);
  const sentence = "runaway gained 7 tools in the last 7 days, against 3 a week before that.";
  expect(await sent()).toEqual([
    { type: "alert", title: "A whitelist is growing faster", sentence, path: `/growth?agent=${runaway}` },
  ]);
  expect(await shown(await addPerson(gate, "member", "member"))).toEqual([]);

  await grantEvents("2030-03-12T01:00:00Z", runaway, -2);
  await sent();
  await grantEvents("2030-03-12T02:00:00Z", runaway, 4);
  expect(await sent()).toHaveLength(1);
  expect(await shown()).toMatchObject([{ sentence: expect.stringContaining("gained 9 tools") }]);

  clock.set("2030-03-20T12:00:00Z");
  expect(await sent()).toHaveLength(1);
  expect(await shown()).toEqual([]);
  await grantEvents("2030-03-20T00:00:00Z", runaway, 11);
  expect(await sent()).toHaveLength(2);
});

test("rubber-stamping is announced once an episode, without the person's name", async () => {
  const { gate, prompt, sent, shown } = await startWatching();
  const ana = await addPerson(gate, "Ana");
  let at = Date.parse("2030-03-12T09:00:00Z");
  async function approve(count: number, fields: object) {
    for (let n = 0; n < count; n++) {
      at += 1000;
      await prompt("agent", { opened: at, settled: at, by: ana.id, ...fields });
    }
  }

  await approve(4, { lookedMs: 9000 });
  await approve(5, { lookedMs: 900 });
  await approve(5, { lookedMs: 900, inBulk: true });
  expect(await sent()).toEqual([]);

  await approve(1, { lookedMs: 900 });
  expect(await sent()).toMatchObject([
    {
      title: "An approver may be rubber-stamping",
      sentence: "6 of their last 10 decisions were approvals after less than 3 seconds of looking.",
    },
  ]);
  expect(await shown(await addPerson(gate, "member", "member"))).toEqual([]);

  await approve(14, { lookedMs: 9000 });
  expect(await sent()).toHaveLength(1);
  expect(await shown()).toMatchObject([{ title: "Ana may be rubber-stamping" }]);

  await approve(1, { lookedMs: 9000 });
  await sent();
  expect(await shown()).toEqual([]);
  await approve(12, { lookedMs: 900 });
  expect(await sent()).toHaveLength(2);
});
