import { expect, it, vi } from "vitest";
import { adminTokenActor as admin } from "@/lib/core/actor";
import { ExactNumber } from "@/lib/json/value";
import { saveRule } from "@/lib/policy/store";
import { startGate } from "@/test/gate";
import { tool } from "@/test/tools";
import { showOutcome } from "./shown-outcome";
import { followTrial, prepareTrial, tryTool } from "./try-tool";

async function scene() {
  const gate = await startGate();
  const { context } = gate;
  await gate.addScriptedSource("shop", [tool("look", "read"), tool("wipe", "destructive")]);
  const bot = await gate.addAgent("bot", ["shop__wipe"]);
  const idOf = (name) => context.snapshots.latest.tools.find((each) => each.name === name).id;
  const attempt = (name, fields = {}, actor = admin) =>
    tryTool(context, actor, { toolId: idOf(name), arguments: "{}", ...fields });
  const untilDone = (input) =>
    vi.waitFor(async () => expect((await followTrial(context, admin, input)).status).toBe("done"), 10_000);
  return { gate, context, bot, idOf, attempt, untilDone };
}

it("applies the chosen agent's grants, needs none as no agent, and names the person", async () => {
  const { gate, context, bot, idOf, attempt } = await scene();
  expect((await prepareTrial(context, admin, idOf("look"))).agents).toMatchObject([{ granted: false }]);
  expect(await attempt("look", { agentId: bot.id })).toMatchObject({ code: "TOOL_NOT_GRANTED" });

  const { id, status } = await attempt("look");
  expect(status).toBe("done");
  expect((await gate.admin(`traces/${id}`)).body).toMatchObject({
    entry: "console",
    agent: "The console (no agent)",
    records: [{ triedBy: admin.id }],
  });
});

it("holds a trial as no agent to the defaults and the rules", async () => {
  const { gate, attempt, untilDone } = await scene();
  const rule = { name: "only-ann", tools: ["shop__look"], when: "run.subject != 'ann'", verdict: "deny" };
  await gate.change((change) => saveRule(change, { rule }));
  expect((await attempt("look", { subject: "bob" })).code).toBe("POLICY_DENIED");
  expect((await attempt("look", { subject: "ann" })).status).toBe("done");

  const held = await attempt("wipe");
  expect(held.code).toBe("APPROVAL_PENDING");
  await gate.decide(held.approvalId, "approve");
  await untilDone({ id: held.id });
});

it("never joins or collects an agent's held call, nor the agent a trial's", async () => {
  const { gate, context, bot, attempt, untilDone } = await scene();
  const real = await gate.call(bot.token, "shop__wipe", {}, { waitSeconds: 0 });
  const trial = await attempt("wipe", { agentId: bot.id });
  expect(trial.id).not.toBe(real.id);

  await expect(followTrial(context, admin, { id: real.id, agentId: bot.id })).rejects.toThrow("no such call");
  const other = { ...admin, id: "another-admin" };
  await expect(followTrial(context, other, { id: trial.id, agentId: bot.id })).rejects.toThrow(
    "no such call",
  );
  expect((await gate.request(`/api/v1/calls/${trial.id}`, { token: bot.token })).status).toBe(404);

  await gate.decide(trial.approvalId, "approve");
  await untilDone({ id: trial.id, agentId: bot.id });
  expect((await gate.pendingApproval()).id).toBe(real.approvalId);
});

it("leaves an agent's unknown call standing after an approved trial of the same", async () => {
  const { gate, context, bot, attempt, untilDone } = await scene();
  const trial = await attempt("wipe", { agentId: bot.id });
  const { argumentsDigest } = await context.db.heldCall.findFirst();
  const lost = { callId: "call_lost", agentId: bot.id, runId: bot.id, tool: "shop__wipe", processId: "gone" };
  await context.db.dispatch.create({ data: { ...lost, argumentsDigest, unknown: true } });

  await gate.decide(trial.approvalId, "approve");
  await gate.decide((await gate.pendingApproval()).id, "approve");
  await untilDone({ id: trial.id, agentId: bot.id });
  expect(await context.db.dispatch.findMany()).toMatchObject([lost]);
});

it("refuses other roles, and arguments that are no object", async () => {
  const { attempt } = await scene();
  await expect(attempt("look", {}, { ...admin, role: "approver" })).rejects.toThrow("may not try tools");
  await expect(attempt("look", { arguments: "[]" })).rejects.toThrow("must be a JSON object");
  await expect(attempt("look", { arguments: "{" })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
});

it("shows a bounded table with exact numbers, and names media", () => {
  const rows = Array.from({ length: 150 }, () => ({ id: new ExactNumber("9007199254740993"), note: null }));
  const result = {
    content: [{ type: "image", mimeType: "image/png", data: "AA" }],
    structuredContent: { rows },
  };
  const { table, text } = showOutcome({ id: "call", status: "done", result });
  expect(table).toMatchObject({ columns: ["id", "note"], totalRows: 150 });
  expect(table.rows).toEqual(Array(100).fill(["9007199254740993", null]));
  expect(text).toBe("[image, image/png]");
});
