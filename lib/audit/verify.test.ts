import fc from "fast-check";
import { expect, test } from "vitest";
import { digestJson } from "@/lib/json/canonical";
import { tamper, writeRecords } from "@/test/audit";
import { startGate } from "@/test/gate";
import { startGateProcess } from "@/test/gate-process";
import { startScene } from "@/test/scene";
import { makeCheckpoint } from "./checkpoints";
import { verifyRecords } from "./verify";

const entry = (data = {}) => ({ kind: "agent.updated", data });

test("two processes write 1,000 records each, and the log verifies", async () => {
  const { gate, token } = await startScene();
  const before = await verifyRecords(gate.context);
  const processes = await Promise.all([
    startGateProcess(gate.databaseUrl),
    startGateProcess(gate.databaseUrl),
  ]);

  const lanes = processes.flatMap((replica) =>
    Array.from({ length: 20 }, async () => {
      for (let n = 0; n < 50; n++) await replica.call(token, n % 10 ? "app__hidden" : "app__get");
    }),
  );
  await Promise.all(lanes);

  expect(await verifyRecords(gate.context)).toMatchObject({
    records: before.records + 2000,
    chains: before.chains + 2,
    faults: [],
  });
}, 120_000);

test("the database refuses to change a record", async () => {
  const { db, recorder } = (await startGate()).context;
  await recorder.append(entry());

  for (const sql of ["UPDATE records SET kind = 'x'", "DELETE FROM records", "TRUNCATE records"]) {
    await expect(db.$executeRawUnsafe(sql)).rejects.toThrow("append-only");
  }
});

test.each([
  [`UPDATE records SET data = '{"n":9}' WHERE seq = 2`, "altered"],
  ["UPDATE records SET at = at + interval '1 ms' WHERE seq = 2", "altered"],
  ["UPDATE records SET actor_id = 'someone' WHERE seq = 2", "altered"],
  ["DELETE FROM records WHERE seq = 2", "missing"],
])("whoever gets past that is found out: %s", async (sql, fault) => {
  const gate = await startGate();
  for (const n of [1, 2, 3]) await gate.context.recorder.append(entry({ n }));

  await tamper(gate.context, sql);

  expect((await verifyRecords(gate.context)).faults).toMatchObject([{ kind: fault, from: 2, to: 2 }]);
});

test("transactions that roll back, amid appends, leave no record and no gap", async () => {
  const { context } = await startGate();
  const write = (n) =>
    n % 2
      ? context.recorder.append(entry())
      : context.recorder.transaction(async ({ record }) => {
          record(entry());
          if (n % 4) throw new Error("rolled back");
        });

  await Promise.allSettled(Array.from({ length: 40 }, (_, n) => write(n)));

  expect(await verifyRecords(context)).toMatchObject({ records: 30, chains: 1, faults: [] });
});

test("a failed write ends its chain, and the next verifies", async () => {
  const { context } = await startGate();
  await context.db.$executeRawUnsafe("ALTER TABLE records ADD CHECK (kind <> 'agent.refused')");
  await context.recorder.append(entry());

  await expect(context.recorder.append({ kind: "agent.refused", data: {} })).rejects.toThrow();
  await context.recorder.append(entry());

  expect(await verifyRecords(context)).toMatchObject({ records: 2, chains: 2, faults: [] });
});

test("any text can be recorded and verified", async () => {
  const { context } = await startGate();
  const text = fc.string({
    unit: fc.constantFrom("\0", "\ud800", "\udfff", "\\", "u0000", '"', "'", "\n", "홍", "😀"),
  });
  const samples = fc.sample(fc.dictionary(text, text), { seed: 7, numRuns: 300 });

  await Promise.all(samples.map((data) => context.recorder.append(entry(data))));

  expect(await verifyRecords(context)).toMatchObject({ records: 300, faults: [] });
});

test.each([
  ["DELETE FROM records WHERE seq > 3", { kind: "cut", from: 4, to: 5 }],
  ["DELETE FROM records", { kind: "gone", to: 5 }],
])("a checkpoint shows what has gone from the end: %s", async (sql, fault) => {
  const { context } = await startGate();
  await writeRecords(context, "ccccc");
  const saved = await makeCheckpoint(context);
  await tamper(context, sql);

  await makeCheckpoint(context);
  expect((await verifyRecords(context)).faults).toMatchObject([fault]);

  await context.db.checkpoint.deleteMany();
  expect((await verifyRecords(context)).faults).toEqual([]);
  expect((await verifyRecords(context, { saved })).faults).toMatchObject([{ kind: "other" }, fault]);
});

test("a checkpoint is signed at a clean stop, names the one before, and stops short of an altered record", async () => {
  const first = await startGate();
  await writeRecords(first.context, "ccc");
  await first.stop();

  const { context, admin } = await startGate({ databaseUrl: first.databaseUrl });
  const atStop = (await admin("checkpoints/latest")).body;
  expect(atStop).toMatchObject({ number: 1, previous: null, chains: [{ head: { seq: 3 } }] });

  await writeRecords(context, "cccc");
  await tamper(context, `UPDATE records SET tool = 'x' WHERE seq = 3 AND chain <> '${atStop.chains[0].id}'`);
  expect((await admin("checkpoints", {})).body).toMatchObject({
    number: 2,
    previous: digestJson(atStop),
    chains: [atStop.chains[0], { head: { seq: 2 }, broken: true }],
  });
});

test("checkpoints that are asked for at once form one line", async () => {
  const { context } = await startGate();
  const made = await Promise.all([1, 2, 3, 4].map(() => makeCheckpoint(context)));

  made.sort((a, b) => a.number - b.number);
  expect(made.map(({ previous }) => previous)).toEqual([null, ...made.slice(0, 3).map(digestJson)]);
});
