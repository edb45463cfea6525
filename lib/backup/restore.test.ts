import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeCheckpoint } from "@/lib/audit/checkpoints";
import { verifyRecords } from "@/lib/audit/verify";
import { Keys } from "@/lib/crypto/keys";
import { withClient } from "@/lib/db/client";
import { appliedMigrations, knownMigrations, migrate } from "@/lib/db/migrate";
import { tamper } from "@/test/audit";
import { createDatabase, createEmptyDatabase } from "@/test/database";
import { MASTER_KEY, startGate } from "@/test/gate";
import { eventually, getCall, startScene, storyOf } from "@/test/scene";
import { temporaryFolder } from "@/test/temporary-folder";
import { backUp } from "./backup";
import { describeDatabase } from "./contents";
import { restore } from "./restore";

const job = (databaseUrl: string, file: string, rest = {}) => ({
  databaseUrl,
  file,
  secret: MASTER_KEY,
  now: new Date(),
  onRows() {},
  ...rest,
});
const query = (url: string, sql: string) => withClient(url, async (client) => (await client.query(sql)).rows);

test("a backup of a running gate restores whole or not at all, and nothing that was waiting in it happens again", async () => {
  const { gate, upstream, token } = await startScene();
  const { db } = gate.context;
  const drop = (on, m) => on.call(token, "app__drop", { m }, { waitSeconds: 0 });
  const before = await gate.call(token, "app__get", { m: "tab\tline\n홍" });
  const usual = await drop(gate, "usual");
  await gate.decide(usual.approvalId, "approve", {
    standing: { constraints: { m: { is: "equal", value: "usual" } }, uses: 5 },
  });
  await getCall(gate, token, usual.id, 10);
  const [pending, approved] = [await drop(gate, "pending"), await drop(gate, "approved")];
  // Its caller has left, so the approval waits for a retry.
  await db.heldCall.update({ where: { id: approved.id }, data: { heardPending: false } });
  await gate.decide(approved.approvalId, "approve");
  await query(
    gate.databaseUrl,
    `CREATE TABLE theirs AS SELECT 1 AS n;
    INSERT INTO channels (id, name, kind, sealed_settings, created_at) VALUES ('c', 'c', 'webhook', '', now());
    INSERT INTO deliveries (id, channel_id, type, event, due_at, created_at) VALUES ('d', 'c', 'alert', '{}', '2999-01-01', now())`,
  );
  // One key has its answer. The other is claimed for a call that has yet to write its first record.
  const put = (on, key) => on.call(token, "app__put", {}, { headers: { "idempotency-key": key } });
  const [answered, claimed] = [await put(gate, "answered"), await put(gate, "claimed")];
  await db.idempotencyKey.updateMany({
    where: { callId: claimed.id },
    data: { callId: "call_unrecorded", processId: gate.context.processId, sealedAnswer: null, eraseAt: null },
  });
  const saved = await makeCheckpoint(gate.context);

  const folder = temporaryFolder();
  const file = join(folder, "backup");
  await expect(backUp(job(gate.databaseUrl, file, { secret: "another key" }))).rejects.toThrow("master key");
  const interrupt = () => expect.unreachable("Interrupted");
  await expect(backUp(job(gate.databaseUrl, file, { onRows: interrupt }))).rejects.toThrow("Interrupted");
  expect(readdirSync(folder)).toEqual([]);
  await backUp(job(gate.databaseUrl, file));
  await expect(backUp(job(gate.databaseUrl, file))).rejects.toThrow("replaces nothing");
  await expect(restore(job(gate.databaseUrl, file))).rejects.toThrow("already holds an installation");
  await gate.stop();

  const databaseUrl = await createEmptyDatabase();
  writeFileSync(`${file}.cut`, readFileSync(file).subarray(0, -1));
  await expect(restore(job(databaseUrl, `${file}.cut`))).rejects.toThrow("cut short");
  expect(await query(databaseUrl, "SELECT FROM records UNION ALL SELECT FROM agents")).toEqual([]);

  await query(databaseUrl, "CREATE TABLE theirs AS SELECT 1 AS n");
  await expect(restore(job(databaseUrl, file))).rejects.toThrow('"theirs" holds rows');
  await query(databaseUrl, "DROP TABLE theirs");

  const now = new Date(gate.clock.now());
  const restored = await restore(job(databaseUrl, file, { now }));
  expect(restored).toEqual({ heldCalls: 2, standingApprovals: 1, notifications: 1, leftOut: ["theirs"] });
  const keysOf = (url) => query(url, "SELECT conname FROM pg_constraint WHERE contype = 'f' ORDER BY 1");
  expect(await keysOf(databaseUrl)).toEqual(await keysOf(gate.databaseUrl));
  await expect(query(databaseUrl, "DELETE FROM records")).rejects.toThrow("append-only");

  const after = await startGate({ databaseUrl, clock: gate.clock });
  await eventually(async () => expect((await after.request("/api/health")).status).toBe(200));
  expect(await storyOf(after, before.id)).toContain("settled");
  expect((await after.decide(pending.approvalId, "approve")).status).toBe(409);
  for (const { id } of [pending, approved]) expect((await getCall(after, token, id)).status).toBe("unknown");
  const again = await drop(after, "approved");
  expect((await after.admin(`approvals/${again.approvalId}`)).body.reasons).toContainEqual(
    expect.objectContaining({ code: "follows_unknown" }),
  );
  expect((await drop(after, "usual")).status).toBe("pending");
  expect(await after.context.db.delivery.findMany({ where: { id: "d" } })).toMatchObject([
    { status: "skipped" },
  ]);
  expect(await put(after, "answered")).toEqual(answered);
  expect((await put(after, "claimed")).status).toBe("unknown");
  expect(upstream.calls).toHaveLength(4);

  expect((await after.call(token, "app__get")).status).toBe("done");
  expect(await verifyRecords(after.context, { saved })).toMatchObject({ faults: [], chains: 3 });
  await tamper(after.context, "UPDATE records SET data = '{}' WHERE kind = 'gate.restored'");
  expect((await verifyRecords(after.context)).faults).toHaveLength(1);
});

test("a backup of an older schema is upgraded, and one of a newer schema is refused", async () => {
  const [older, target] = [await createEmptyDatabase(), await createEmptyDatabase()];
  await migrate(older, 19);
  const root = Buffer.from(Keys.createSealedRoot(MASTER_KEY)).toString("hex");
  await query(
    older,
    `INSERT INTO installation (sealed_root_key) VALUES ('\\x${root}');
    INSERT INTO agents (id, name, created_at) VALUES ('a', 'bot', now())`,
  );
  const folder = temporaryFolder();
  await backUp(job(older, join(folder, "older")));
  await query(older, "INSERT INTO migrations (name, run_on) VALUES ('9999_future', now())");
  await backUp(job(older, join(folder, "newer")));

  await expect(restore(job(target, join(folder, "newer")))).rejects.toThrow(
    "newer Gatehouse made this backup (9999_future)",
  );
  await restore(job(target, join(folder, "older")));
  expect(await withClient(target, appliedMigrations)).toEqual(await knownMigrations());
  expect(await query(target, "SELECT name, models FROM agents")).toEqual([{ name: "bot", models: [] }]);
});

test("no table is new to disarm.ts: decide whether its rows could make something happen twice, and then name it here", async () => {
  const disarmed = `approvals connections deliveries dispatches flow_reads held_calls idempotency_keys password_links
    sessions source_sign_ins standing_approvals`;
  const restoredAsTheyWere = `agents alerts api_tokens budget_spends call_tallies capture_windows captures channels
    checkpoints clearances contract_versions contracts conversation_notes counted_records dismissed_definitions
    dismissed_passages drill_schedule erasures exported_chains findings grant_events granted_tools grants installation
    masking_settings payload_batches policy_versions providers quotable records revoked_tokens sign_in_throttles
    single_sign_on source_accounts source_faults sources tallied_chains teams tool_uses tools users votes`;
  const { tables } = await withClient(await createDatabase(), describeDatabase);
  expect(tables.map(({ name }) => name).sort()).toEqual(
    `${disarmed} ${restoredAsTheyWere}`.split(/\s+/).sort(),
  );
});
