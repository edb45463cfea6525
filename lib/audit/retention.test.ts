import { expect, test } from "vitest";
import { DAY } from "@/lib/core/clock";
import { exportLines, tamper, writeRecords } from "@/test/audit";
import { startGate } from "@/test/gate";
import { startScene } from "@/test/scene";
import { loadLatest, makeCheckpoint, trySigning } from "./checkpoints";
import { applyRetention } from "./retention";
import { verifyRecords } from "./verify";
import { verifyExport } from "./verify-export";

const seqsLeft = async ({ db }) =>
  (await db.record.findMany({ orderBy: { seq: "asc" } })).map(({ seq }) => seq);

async function agedLog(letters: string) {
  const { context, clock } = await startGate();
  await writeRecords(context, letters);
  clock.skip(91 * DAY);
  return context;
}

test("old calls go in batches, changes stay, and all verifies against every earlier checkpoint", async () => {
  const { context, clock } = await startGate();
  await writeRecords(context, "cgcc");
  const early = await makeCheckpoint(context);
  await writeRecords(context, "cgc");
  clock.skip(91 * DAY);
  await writeRecords(context, "cc");
  const late = await makeCheckpoint(context);

  await applyRetention(context, 2);

  expect(await seqsLeft(context)).toEqual([2, 6, 8, 9]);
  const lines = await exportLines(context);
  for (const saved of [early, late]) {
    expect((await verifyRecords(context, { saved })).faults).toEqual([]);
    expect((await verifyExport(lines, { saved })).faults.listed).toEqual([]);
  }
  await expect(context.db.record.deleteMany()).rejects.toThrow("append-only");

  await tamper(context, "DELETE FROM records WHERE seq = 6");
  expect((await verifyRecords(context, { saved: early })).faults).toMatchObject([
    { kind: "differs", from: 5, to: 7 },
  ]);
});

test("a deletion made with only the database does not pass for retention, then or later", async () => {
  const context = await agedLog("cccc");
  const real = await makeCheckpoint(context);
  const [chain] = real.chains;
  await tamper(context, "DELETE FROM records");
  const text = JSON.stringify({ ...real, number: 2, chains: [{ ...chain, start: chain.head }] });
  await context.db.checkpoint.create({ data: { number: 2, text } });

  expect((await verifyRecords(context)).faults).toMatchObject([
    { message: "Checkpoint 2 is altered or forged." },
    { kind: "gone" },
  ]);
  await applyRetention(context);
  await makeCheckpoint(context);
  expect((await verifyRecords(context)).faults).toMatchObject([{ kind: "gone" }]);
});

test("retention goes on when a checkpoint is signed in the middle of a batch", async () => {
  const context = await agedLog("cccc");
  const checkpoint = await makeCheckpoint(context);
  const waiting = () => context.db.$queryRaw`
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`;

  const { retained } = await context.db.$transaction(async (db) => {
    await trySigning({ ...context, db }, await loadLatest(context), checkpoint);
    const retained = applyRetention(context, 2);
    await expect.poll(waiting).toHaveLength(1);
    return { retained };
  });
  await retained;

  expect(await seqsLeft(context)).toEqual([]);
  expect((await verifyRecords(context)).faults).toEqual([]);
});

test("retention stops at an altered record", async () => {
  const context = await agedLog("ccccc");
  await makeCheckpoint(context);
  await tamper(context, "UPDATE records SET tool = 'x' WHERE seq = 3");

  await applyRetention(context);

  expect(await seqsLeft(context)).toEqual([3, 4, 5]);
  expect((await verifyRecords(context)).faults).toMatchObject([{ kind: "altered", from: 3 }]);
});

test("a shorter period counts only when the log has recorded it", async () => {
  const { context, clock, change } = await startGate();
  await writeRecords(context, "cc");
  clock.skip(3 * DAY);
  await context.db.installation.updateMany({ data: { limits: { retentionDays: 1 }, version: 7 } });
  await context.snapshots.refresh();
  expect(context.limits.retentionDays).toBe(1);

  await applyRetention(context);
  expect(await seqsLeft(context)).toEqual([1, 2]);

  await change(async ({ record }) =>
    record({ kind: "limits.updated", data: { after: { retentionDays: 1 } } }),
  );
  await applyRetention(context);
  expect(await seqsLeft(context)).toEqual([3]);
});

test("payloads and ended held calls go too, and grant events stay", async () => {
  const { gate, token } = await startScene();
  const { db } = gate.context;
  const old = await gate.call(token, "app__drop", { m: "old" }, { waitSeconds: 0 });
  await gate.decide(old.approvalId, "reject");
  const counts = () =>
    Promise.all([db.heldCall, db.approval, db.vote, db.payloadBatch].map((rows) => rows.count()));
  const grantEvents = (await gate.admin("grant-events")).body.items;
  gate.clock.skip(89 * DAY);
  await applyRetention(gate.context);
  expect(await counts()).toEqual([1, 1, 1, 1]);

  gate.clock.skip(2 * DAY);
  await applyRetention(gate.context);

  expect(await counts()).toEqual([0, 0, 0, 0]);
  expect((await gate.admin(`traces/${old.id}`)).status).toBe(404);
  expect((await gate.admin("grant-events")).body.items).toEqual(grantEvents);
  expect(grantEvents).not.toEqual([]);
  expect((await verifyRecords(gate.context)).faults).toEqual([]);
});
