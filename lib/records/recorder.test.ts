import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startGate } from "@/test/gate";

test("a transaction that outlasts its time says so, and stores nothing", async () => {
  const { context } = await startGate();
  const slow = context.recorder.transaction(async ({ db, record }) => {
    await db.installation.updateMany({ data: { version: 1000 } });
    record({ kind: "limits.updated", data: {} });
    await sleep(1200);
  }, 1000);

  await expect(slow).rejects.toThrow("This took over 1 s, so none of it was stored.");
  expect((await context.db.installation.findFirstOrThrow()).version).toBeLessThan(1000);
  expect(await context.db.record.count({ where: { kind: "limits.updated" } })).toBe(0);
});
