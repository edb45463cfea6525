import { expect, test } from "vitest";
import { startGate } from "@/test/gate";
import { makeCheckpoint } from "./checkpoints";
import { verifyStretch } from "./views";

const auditor = { id: "usr_auditor", role: "auditor", via: "console" };

test("goes through a long log in stretches, and finds an edit just past the seam", async () => {
  const { context } = await startGate();
  await Promise.all(
    Array.from({ length: 10_100 }, () => context.recorder.append({ kind: "run.started", data: {} })),
  );
  await makeCheckpoint(context);
  await context.db.$executeRaw`ALTER TABLE records DISABLE TRIGGER records_append_only`;
  await context.db.$executeRaw`UPDATE records SET kind = 'run.edited' WHERE seq = 10001`;

  const first = await verifyStretch(context, auditor, {});
  expect(first).toMatchObject({ records: 10_000, chains: 1, faults: [] });
  const second = await verifyStretch(context, auditor, { after: first.next });
  expect(second).toMatchObject({ records: 100, chains: 0, faults: [{ kind: "altered", from: 10_001 }] });
  expect(second.next).toBeUndefined();

  await expect(verifyStretch(context, { ...auditor, role: "approver" }, {})).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
});
