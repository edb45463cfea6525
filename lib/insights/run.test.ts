import { expect, test } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { HOUR } from "@/lib/core/clock";
import { writeRecords } from "@/test/audit";
import { startGate } from "@/test/gate";
import { startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { getRun } from "./run";

test("a run shows its own calls in order, with their decisions and where their data came from", async () => {
  const { gate } = await startScene();
  await gate.addScriptedSource("chat", [tool("post", "write")], { zone: "external" });
  const { token } = await gate.addAgent("poster", ["app__*", "chat__*"]);
  const run = (await gate.request("/api/v1/runs", { token, body: { subject: "someone" } })).body.token;
  const read = await gate.call(run, "app__get", { m: "the plan" });
  await gate.call(token, "app__get");
  const post = await gate.call(run, "chat__post", { m: "hello" }, { waitSeconds: 0 });
  await gate.decide(post.approvalId, "reject");
  const { runId } = (await gate.admin(`traces/${read.id}`)).body;

  expect((await getRun(gate.context, adminTokenActor, runId, {})).calls).toMatchObject([
    { id: read.id, status: "done", decisions: [], from: [] },
    {
      id: post.id,
      status: "rejected",
      decisions: [{ kind: "call.held" }, { kind: "call.rejected", actorId: "admin-token" }],
      from: [{ traceId: read.id }],
    },
  ]);
  const stranger = { id: "usr_stranger", role: "member", via: "console" };
  await expect(getRun(gate.context, stranger, runId, {})).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("an endless run is paged both ways, by time, and around a call", async () => {
  const { context, clock } = await startGate();
  await writeRecords(context, "c".repeat(60));
  clock.skip(2 * HOUR);
  const between = new Date(clock.now() - HOUR).toISOString();
  await writeRecords(context, "c");
  clock.skip(HOUR);
  await writeRecords(context, "c".repeat(59));
  const all = (await context.db.record.findMany({ orderBy: { id: "asc" } })).map(({ traceId }) => traceId);
  async function page(query) {
    const { calls, earlier, later } = await getRun(context, adminTokenActor, "agt_1", query);
    return { ids: calls.map(({ id }) => id), earlier, later };
  }

  const latest = await page({});
  expect(latest).toMatchObject({ ids: all.slice(70), later: null });
  const middle = await page({ cursor: latest.earlier });
  expect(middle.ids).toEqual(all.slice(20, 70));
  expect(await page({ cursor: middle.earlier })).toMatchObject({ ids: all.slice(0, 20), earlier: null });
  expect(await page({ cursor: middle.later })).toEqual(latest);
  expect(await page({ until: between })).toMatchObject({ ids: all.slice(10, 60), later: null });
  expect(await page({ since: between })).toMatchObject({ ids: all.slice(60, 110), earlier: null });
  expect((await page({ cursor: `around-${all[40]}` })).ids).toEqual(all.slice(15, 65));
});
