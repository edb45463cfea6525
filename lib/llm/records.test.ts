import { expect, test } from "vitest";
import { makeCheckpoint } from "@/lib/audit/checkpoints";
import { applyRetention } from "@/lib/audit/retention";
import { verifyRecords } from "@/lib/audit/verify";
import { verifyExport } from "@/lib/audit/verify-export";
import { adminTokenActor } from "@/lib/core/actor";
import { DAY } from "@/lib/core/clock";
import { readOverview } from "@/lib/insights/dashboards/overview/overview";
import { readScope } from "@/lib/insights/dashboards/scope";
import { tallyRecords } from "@/lib/insights/dashboards/tally/tally";
import { parseRules } from "@/lib/policy/store";
import { replayEach } from "@/lib/replay/replay";
import { exportLines } from "@/test/audit";
import { startProxy, TOOLS } from "@/test/providers/scene";

test("dashboards and replay take only a model's proposals, while exports and retention take its calls too", async () => {
  const { gate, provider, application, post } = await startProxy();
  const { context, clock } = gate;
  const app = await application({ api: "chat", stream: true, tools: TOOLS });
  provider.script({ calls: [{ id: "c1", name: "save_note", arguments: { text: "Hello" } }] });
  await app.say("I am mina.park@example.com");
  await app.report(["c1", "Saved."]);
  expect((await post("chat", { model: "secret" })).status).toBe(403);

  await tallyRecords(context);
  const { totals } = await readOverview(context, await readScope(context, adminTokenActor, "overview", {}));
  expect(totals).toMatchObject({ calls: 1, allow: 1, deny: 0, masked: 0 });

  const replayed = [];
  const rules = parseRules([{ name: "none", verdict: "deny" }]);
  await replayEach(context, rules, { since: 0, until: clock.now() + 1 }, {}, ({ tool }, { verdict }) =>
    replayed.push([tool, verdict]),
  );
  expect(replayed).toEqual([["app__save_note", "deny"]]);

  const saved = await makeCheckpoint(context);
  const lines = await exportLines(context);
  expect(lines.filter((line) => line.includes("model.ended"))).toHaveLength(3);
  expect(lines.join()).not.toContain("mina.park");
  expect((await verifyExport(lines, { saved })).faults.listed).toEqual([]);

  clock.skip(91 * DAY);
  await applyRetention(context);
  expect(await context.db.record.count({ where: { kind: { startsWith: "model." } } })).toBe(0);
  expect((await verifyRecords(context, { saved })).faults).toEqual([]);
});
