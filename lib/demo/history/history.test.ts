import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { verifyRecords } from "@/lib/audit/verify";
import { adminTokenActor } from "@/lib/core/actor";
import { startEmbeddedDatabase } from "@/lib/db/embedded/start";
import { migrate } from "@/lib/db/migrate";
import { readDrillResults } from "@/lib/drills/catch-rate";
import { suggestRules } from "@/lib/replay/suggestions/suggest";
import { openContext } from "@/lib/runtime/context";
import { prepareWorkspace } from "../workspace";
import { makeHistory } from "./make-history";

async function newWorkspace() {
  const dataDir = await mkdtemp(join(tmpdir(), "gatehouse-history-"));
  onTestFinished(() => rm(dataDir, { recursive: true, force: true }));
  const workspace = await prepareWorkspace(dataDir, { fresh: false });
  const database = await startEmbeddedDatabase(workspace, { durable: false });
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= database.stop());
  onTestFinished(stop);
  await migrate(database.url);
  const site = { url: "http://localhost", host: "localhost" };
  return { dataDir, stop, options: { workspace, databaseUrl: database.url, secret: "s".repeat(40), site } };
}

it("tells its story in the last week, verifies, and is made only once", { timeout: 180_000 }, async () => {
  const { options } = await newWorkspace();
  await makeHistory({ ...options, days: 7 });
  const context = await openContext(options);
  onTestFinished(context.close);
  const { db } = context;

  const agent = await db.agent.findFirst({ where: { name: "campaign-bot" } });
  const tired = await db.user.findFirst({ where: { name: "Tom Reed" } });
  expect(await db.alert.findMany({ orderBy: { kind: "asc" } })).toMatchObject([
    { kind: "growth", subjectId: agent.id },
    { kind: "rubber_stamping", subjectId: tired.id },
  ]);
  const outcomes = await db.heldCall.groupBy({ by: ["status"], where: { drill: null } });
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["done", "expired", "rejected"]);
  expect(await db.record.count({ where: { tool: "partner-chat__post", status: { not: "denied" } } })).toBe(0);
  expect((await readDrillResults(context, { since: 0 })).overall.answered).toBeGreaterThan(0);
  expect((await suggestRules(context, adminTokenActor, {})).items).toMatchObject([
    { agent: "stock-bot", tool: "docs__write" },
  ]);
  expect(await verifyRecords(context)).toMatchObject({ faults: [] });
  expect(await db.record.count({ where: { at: { gt: new Date() } } })).toBe(0);

  const records = await db.record.count();
  await makeHistory({ ...options, days: 7 });
  expect(await db.record.count()).toBe(records);
});

it("is erased at the next start if it was interrupted", { timeout: 120_000 }, async () => {
  const { dataDir, stop, options } = await newWorkspace();
  await makeHistory({ ...options, days: 7, signal: AbortSignal.abort() });
  await stop();
  expect(await readdir(options.workspace)).toContain("documents");
  expect(await readdir(await prepareWorkspace(dataDir, { fresh: false }))).not.toContain("documents");
});
