import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { DAY, MINUTE, SECOND } from "@/lib/core/clock";
import { retryDeliveries, sendTest } from "@/lib/outreach/manage-channels";
import { channelTo, deliveriesOf, expectDeliveries, raiseAlert } from "@/test/channels";
import { idleInstallation } from "@/test/config";
import { startGate } from "@/test/gate";
import { startGateProcess } from "@/test/gate-process";
import { startWebhookReceiver, WEBHOOK_SECRET } from "@/test/receivers";
import { eventually, startScene } from "@/test/scene";
import { notify } from "./notify";
import { eraseOldDeliveries } from "./queue";

const WAIT_A_MINUTE = [429, { "retry-after": "60" }];

test("a webhook verifies with the standard library, keeps its id across retries, and is not redirected", async () => {
  const gate = await startGate();
  const hook = await channelTo(gate, startWebhookReceiver([307, { location: "/elsewhere" }]));
  await raiseAlert(gate, { sentence: "거부가 세 배 늘었습니다." });

  await expectDeliveries(gate, { attempts: expect.toSatisfy((count) => count > 0) });
  gate.clock.advance(2 * SECOND);
  await expectDeliveries(gate, { status: "sent", attempts: 2, problem: null });

  const [{ id }] = await deliveriesOf(gate);
  for (const { path, headers, body } of hook.requests) {
    expect([path, headers["webhook-id"]]).toEqual(["/hooks/a-private-path", id]);
    expect(new Webhook(WEBHOOK_SECRET).verify(body, headers)).toMatchObject({
      type: "alert",
      data: { title: "Many denials", sentence: "거부가 세 배 늘었습니다.", url: `${gate.url}/traces` },
    });
  }
});

test("an event that rolls back is not queued, nor is one that no channel wants", async () => {
  const gate = await startGate();
  await channelTo(gate, startWebhookReceiver(), { events: ["tool.quarantined"] });
  await raiseAlert(gate);
  const rolledBack = gate.context.db.$transaction(async (db) => {
    await notify(db, { type: "tool.quarantined", sourceId: "src_1", toolIds: [] }, new Date());
    expect(await db.delivery.count()).toBe(1);
    throw new Error("undone");
  });
  await expect(rolledBack).rejects.toThrow("undone");
  expect(await deliveriesOf(gate)).toEqual([]);
});

test("Retry-After quiets the whole channel, and the problem is told in our own words", async () => {
  const gate = await startGate();
  const hook = await channelTo(gate, startWebhookReceiver(WAIT_A_MINUTE));
  const other = await channelTo(gate, startWebhookReceiver(), { name: "other" });
  await raiseAlert(gate);
  await eventually(async () =>
    expect((await deliveriesOf(gate)).map(({ problem }) => problem)).toContain(
      "The webhook answered HTTP 429.",
    ),
  );
  await raiseAlert(gate);
  await eventually(() => expect(other.requests).toHaveLength(2));
  expect(hook.requests).toHaveLength(1);

  gate.clock.advance(MINUTE);
  await eventually(() => expect(hook.requests).toHaveLength(3));
});

test("a delivery fails after a day, can be retried by hand, and is erased after two weeks", async () => {
  const gate = await startGate();
  const hook = await channelTo(gate, startWebhookReceiver(WAIT_A_MINUTE, [500]));
  await raiseAlert(gate);
  await expectDeliveries(gate, { status: "queued", attempts: 1 });
  gate.clock.advance(DAY);
  await expectDeliveries(gate, { status: "failed", attempts: 2, problem: "The webhook answered HTTP 500." });

  const retry = () => retryDeliveries(gate.context, adminTokenActor, { id: hook.id });
  await retry();
  await expectDeliveries(gate, { status: "sent", attempts: 3 });
  await expect(retry()).rejects.toThrow("nothing to retry");

  gate.clock.advance(13 * DAY);
  await eraseOldDeliveries(gate.context);
  expect(await deliveriesOf(gate)).toHaveLength(1);
  await eventually(async () => {
    gate.clock.advance(DAY);
    expect(await deliveriesOf(gate)).toEqual([]);
  });
});

test("a channel that hangs holds up neither another channel nor the gate, and times out", async () => {
  const { gate, token } = await startScene();
  const stuck = await channelTo(gate, startWebhookReceiver("hang"), { events: ["tool.quarantined"] });
  const quick = await channelTo(gate, startWebhookReceiver(), { name: "quick" });
  await sendTest(gate.context, adminTokenActor, { id: stuck.id });
  await eventually(() => expect(stuck.requests).toHaveLength(1));

  expect((await gate.call(token, "app__drop", {}, { waitSeconds: 0 })).status).toBe("pending");
  await eventually(() => expect(quick.requests).toHaveLength(1));
  await expectDeliveries(gate, { status: "queued", processId: gate.context.processId }, { status: "sent" });

  gate.clock.advance(MINUTE);
  await expectDeliveries(gate, { status: "failed", problem: "The webhook did not answer in time." }, {});
});

test("an outcome waits for its request, while other approvals go ahead", async () => {
  const { gate, token } = await startScene();
  const hook = await channelTo(gate, startWebhookReceiver(WAIT_A_MINUTE));
  const hold = async (m) => (await gate.call(token, "app__drop", { m }, { waitSeconds: 0 })).approvalId;
  const first = await hold("first");
  await expectDeliveries(gate, { status: "queued", attempts: 1 });
  // As after a plain failure, only this delivery waits.
  await gate.context.db.channel.updateMany({ data: { quietUntil: null } });

  await gate.decide(first, "reject");
  const second = await hold("second");
  await expectDeliveries(gate, { status: "queued" }, { status: "queued", attempts: 0 }, { status: "sent" });
  gate.clock.advance(MINUTE);
  await eventually(() => expect(hook.requests).toHaveLength(4));
  expect(hook.requests.slice(1).map(({ event }) => [event.type, event.data.approvalId])).toEqual([
    ["approval.requested", second],
    ["approval.requested", first],
    ["approval.ended", first],
  ]);
});

test("two replicas send each delivery once", async () => {
  const gate = await startGate();
  await startGate({ databaseUrl: gate.databaseUrl });
  const hook = await channelTo(gate, startWebhookReceiver());
  await Promise.all(Array.from({ length: 40 }, () => raiseAlert(gate)));

  await expectDeliveries(gate, ...Array(40).fill({ status: "sent", attempts: 1 }));
  expect(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(40);
  expect(hook.requests).toHaveLength(40);
});

test("what a killed process was sending is sent by the next", async () => {
  const setUp = await startGate();
  const { databaseUrl } = setUp;
  const hook = await channelTo(setUp, startWebhookReceiver("hang"));
  await setUp.stop();
  await raiseAlert({ context: await idleInstallation(databaseUrl) });

  const doomed = await startGateProcess(databaseUrl);
  await eventually(() => expect(hook.requests).toHaveLength(1));
  await doomed.kill();

  await expectDeliveries(await startGate({ databaseUrl }), { status: "sent", attempts: 2 });
  expect(hook.requests[1].headers["webhook-id"]).toBe(hook.requests[0].headers["webhook-id"]);
});
