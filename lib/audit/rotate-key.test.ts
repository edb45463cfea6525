import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { settleMasterKey } from "@/lib/db/embedded/next-master-key";
import { createSecretFile } from "@/lib/db/embedded/secret-file";
import { openAnswer } from "@/lib/gate/kept-answer";
import { Recorder } from "@/lib/records/recorder";
import { openContext } from "@/lib/runtime/context";
import { exportLines, writeRecords } from "@/test/audit";
import { MASTER_KEY, startGate } from "@/test/gate";
import { eventually, getCall, startScene } from "@/test/scene";
import { temporaryFolder } from "@/test/temporary-folder";
import { descendsFrom, publicKeyOf } from "./checkpoint";
import { makeCheckpoint } from "./checkpoints";
import { rotateKey } from "./rotate-key";
import { verifyRecords } from "./verify";
import { verifyExport } from "./verify-export";

const NEW_KEY = "the-new-master-key-of-the-tests-0123456789";

test("after a rotation all that was stored still works, and the old key opens and adds nothing", async () => {
  const { gate, upstream, token } = await startScene();
  const { databaseUrl, clock } = gate;
  const visit = async () => {
    const context = await openContext({
      databaseUrl,
      secret: MASTER_KEY,
      site: gate.context.site,
      clock,
      log: gate.context.log,
    });
    onTestFinished(context.close);
    return context;
  };
  const held = await gate.call(token, "app__drop", { m: 1 }, { waitSeconds: 0 });
  const run = (await gate.request("/api/v1/runs", { token, body: { subject: "ana" } })).body;
  const saved = await makeCheckpoint(gate.context);
  const [command, straggler, thief] = [await visit(), await visit(), await visit()];
  await expect(rotateKey(command, NEW_KEY)).rejects.toThrow("Stop every replica");
  await gate.stop();

  // A crash before the database has heard of the new key, and one after.
  const dataDir = temporaryFolder({ "master-key": MASTER_KEY, "master-key.next": "never used" });
  expect(await settleMasterKey(dataDir, databaseUrl)).toBeUndefined();
  expect(readdirSync(dataDir)).toEqual(["master-key"]);
  await createSecretFile(join(dataDir, "master-key.next"), NEW_KEY);
  await eventually(() => rotateKey(command, NEW_KEY));
  const formerFile = await settleMasterKey(dataDir, databaseUrl);
  const kept = [join(dataDir, "master-key"), formerFile].map((file) => readFileSync(file, "utf8").trim());
  expect(kept).toEqual([NEW_KEY, MASTER_KEY]);

  await expect(visit()).rejects.toThrow("or last rotated to");
  await expect(straggler.snapshots.confirmed()).rejects.toThrow("nothing was run");
  expect(gate.logged.join()).toContain("The master key was rotated");
  await expect(writeRecords(straggler, "g")).rejects.toThrow("The master key was rotated");

  const after = await startGate({ databaseUrl, clock, secret: NEW_KEY });
  expect((await after.call(token, "app__drop", { m: 1 }, { waitSeconds: 0 })).id).toBe(held.id);
  await after.decide(held.approvalId, "approve");
  expect((await getCall(after, token, held.id, 10)).status).toBe("done");
  expect(upstream.calls).toHaveLength(1);
  expect((await after.request("/api/v1/tools", { token: run.token })).status).toBe(401);

  const { sealedAnswer } = await after.context.db.heldCall.findUniqueOrThrow({ where: { id: held.id } });
  expect(openAnswer(after.context.keys, held.id, sealedAnswer)).toBeDefined();
  expect(() => openAnswer(thief.keys, held.id, sealedAnswer)).toThrow("cannot be decrypted");

  expect((await verifyRecords(after.context, { saved })).faults).toEqual([]);
  const { faults, checkpoint } = await verifyExport(await exportLines(after.context), { saved });
  expect(faults.listed).toEqual([]);
  expect(checkpoint.key).not.toBe(saved.key);
  expect(descendsFrom({ ...checkpoint, key: publicKeyOf(after.context.keys.signing) }, saved.key)).toBe(
    false,
  );

  await writeRecords(thief, "g", new Recorder(thief));
  expect((await makeCheckpoint(after.context)).chains.filter(({ broken }) => broken)).toHaveLength(1);
  expect((await verifyRecords(after.context)).faults).not.toEqual([]);
});
