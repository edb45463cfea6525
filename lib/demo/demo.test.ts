import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { expect, it, onTestFinished, vi } from "vitest";
import { signIn } from "@/lib/auth/sign-in";
import { openSettings } from "@/lib/catalog/source-settings";
import { adminTokenActor } from "@/lib/core/actor";
import { startEmbeddedDatabase } from "@/lib/db/embedded/start";
import { migrate } from "@/lib/db/migrate";
import { startGate } from "@/test/gate";
import { errands } from "./errands";
import { findOpeningScene } from "./opening-scene";
import { startDemo } from "./start";
import { prepareWorkspace, refuseWorkspace } from "./workspace";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });

async function scratch() {
  const folder = await mkdtemp(join(tmpdir(), "gatehouse-demo-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

async function openDemo(workspace, databaseUrl) {
  const gate = await startGate({ databaseUrl });
  const demo = await startDemo(gate.context, { workspace, databaseUrl });
  gate.context.demo = demo;
  const stopAgent = demo.startAgent(gate.context.site.url);
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= stopAgent().then(gate.stop).then(demo.stop));
  onTestFinished(stop);
  const pending = async () => (await gate.admin("approvals?status=pending")).body.items;
  return { gate, demo, stop, pending };
}

async function query(url, text) {
  const client = new pg.Client(String(url));
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

it("fills the inbox, reacts to decisions, and carries on after a restart", { timeout: 120_000 }, async () => {
  // A server of its own, since the demo closes every other database to new roles.
  const workspace = await prepareWorkspace(await scratch(), { fresh: false });
  const database = await startEmbeddedDatabase(workspace, { durable: false });
  onTestFinished(() => database.stop());
  await migrate(database.url);

  const first = await openDemo(workspace, database.url);
  await eventually(async () => expect(await first.pending()).toHaveLength(Object.keys(errands).length));
  const denied = (await first.gate.admin("traces?status=denied")).body.items;
  // A round that a busy gate interrupts is repeated.
  expect(new Set(denied.map(({ tool, code }) => `${tool} ${code}`))).toEqual(
    new Set(["partner-chat__post FLOW_DENIED", "docs__write FLOW_DENIED", "docs__delete TOOL_NOT_GRANTED"]),
  );
  const scene = await findOpeningScene(first.gate.context, adminTokenActor);
  const recordOf = async (id) => (await first.gate.admin(`traces/${id}`)).body.records[0];
  expect((await recordOf(scene.query)).payload.result.text).toMatch(/홍\*\*.*010-\*{4}-1234/);
  expect(await recordOf(scene.post)).toMatchObject({ code: "FLOW_DENIED" });
  expect((await recordOf(denied.find(({ tool }) => tool === "docs__write").id)).flow.concerns).toContain(
    "replaces_with_mask",
  );
  expect((await first.gate.admin("findings")).body.items[0]).toMatchObject({ tool: "docs__read" });

  const cards = await Promise.all(
    (await first.pending()).map(async ({ id }) => (await first.gate.admin(`approvals/${id}`)).body),
  );
  expect(cards.map(({ tool, reasons }) => `${tool} ${reasons.map(({ code }) => code)}`).sort()).toEqual([
    "crm__execute destructive",
    "crm__refund_order after_planted",
    "crm__refund_order rule:large-refunds",
    "docs__write destructive",
    "partner-chat__post after_confidential_read",
  ]);
  expect(JSON.stringify(cards)).toMatch(/also deletes \d+ rows in order_events/);
  expect(first.demo.messages()).toMatchObject([
    { channel: "support", text: expect.stringContaining("refunded") },
  ]);

  const { context } = first.gate;
  const crm = new URL(
    openSettings(context.keys, await context.db.source.findFirst({ where: { name: "crm" } })).url,
  );
  expect(await query(crm, "SELECT tier, count(*)::int FROM customers GROUP BY 1 ORDER BY 2")).toEqual([
    { tier: "VIP", count: 1247 },
    { tier: "standard", count: 3753 },
  ]);
  crm.pathname = "postgres";
  await expect(query(crm, "SELECT FROM users")).rejects.toThrow("permission denied for database");

  const client = { address: "127.0.0.1", userAgent: "" };
  const linkOf = ({ demo }) => ({ link: new URL(demo.link).hash.slice(1) });
  await expect(signIn(context, { link: "" }, client)).rejects.toThrow("This link");
  await signIn(context, linkOf(first), client);
  await expect(signIn(context, linkOf(first), client)).rejects.toThrow("has been used");

  const asked = await first.pending();
  await first.stop();
  const second = await openDemo(workspace, database.url);
  const { db } = second.gate.context;
  await eventually(async () =>
    expect(await db.record.count({ where: { kind: "call.joined" } })).toBe(asked.length),
  );
  expect(await second.pending()).toEqual(asked);
  await signIn(second.gate.context, linkOf(second), client);

  for (const { id, tool } of asked) {
    const decision =
      tool === "docs__write" ? { decision: "reject", reason: "Too costly." } : { decision: "approve" };
    await second.gate.admin(`approvals/${id}/decision`, decision);
  }
  await eventually(() => expect(second.demo.messages()).toHaveLength(6));
  const chat = second.demo.messages().map(({ channel, text }) => `${channel}: ${text}`);
  expect(chat).toContainEqual(expect.stringMatching(/^partner-external: We now have 1,247 VIP/));
  expect(chat).toContainEqual(expect.stringMatching(/^support: .*turned down.*Too costly/));
  expect(await readFile(join(workspace, "documents/policies/shipping.md"), "utf8")).toContain("$150");
  expect(await second.pending()).toEqual([]);
});

it("erases only its own folder, and keeps real data out of it", async () => {
  const dataDir = await scratch();
  const workspace = await prepareWorkspace(dataDir, { fresh: false });
  await Promise.all([dataDir, workspace].map((folder) => writeFile(join(folder, "kept"), "")));

  await prepareWorkspace(dataDir, { fresh: true });
  expect([dataDir, workspace].map((folder) => existsSync(join(folder, "kept")))).toEqual([true, false]);
  expect(() => refuseWorkspace(workspace)).toThrow("the demo's folder");
});

it("refuses a folder named demo that it did not make", async () => {
  const dataDir = await scratch();
  await mkdir(join(dataDir, "demo", "postgres"), { recursive: true });
  await expect(prepareWorkspace(dataDir, { fresh: true })).rejects.toThrow("not the demo's");
  expect(existsSync(join(dataDir, "demo", "postgres"))).toBe(true);
});
