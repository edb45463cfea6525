import { expect, test } from "vitest";
import { addRules } from "@/test/policy";
import { idsOf, startGateWithAgents } from "@/test/traffic";
import { countPendingApprovals, getApproval, listApprovals } from "./views";

test("filters by status, agent, tool and run", async () => {
  const { gate, context, approver, mine, other, hold } = await startGateWithAgents();
  const run = (await gate.request("/api/v1/runs", { token: mine.token, body: { subject: "user-7" } })).body;
  const first = (await hold(mine, 1)).approvalId;
  const second = (await hold(other, 2)).approvalId;
  const inRun = await getApproval(context, approver, (await hold(run, 3)).approvalId);
  await gate.decide(first, "reject");
  const list = async (query) => idsOf(await listApprovals(context, approver, query));

  expect(await list({ status: "pending" })).toEqual([inRun.id, second]);
  expect(await list({ status: "pending", order: "oldest" })).toEqual([second, inRun.id]);
  expect(await list({ status: "settled" })).toEqual([first]);
  expect(await list({ agent: "other" })).toEqual([second]);
  expect(await list({ agent: mine.id, tool: "crm__wipe" })).toEqual([inRun.id, first]);
  expect(await list({ run: inRun.runId })).toEqual([inRun.id]);
  expect(await list({ tool: "crm__look" })).toEqual([]);
  expect(await list({ agent: "nobody" })).toEqual([]);
  expect(inRun.preview).toMatchObject({ arguments: { m: 3 }, subject: "user-7" });
});

test("a list previews small requests, and leaves a large one to be read by its id", async () => {
  const { context, approver, mine, hold } = await startGateWithAgents();
  await hold(mine, "small");
  const large = await hold(mine, "x".repeat(20_000));

  const { items } = await listApprovals(context, approver, { include: "preview" });
  expect(items.map(({ preview }) => preview)).toEqual([null, { arguments: { m: "small" } }]);
  expect((await getApproval(context, approver, large.approvalId)).preview.arguments.m).toHaveLength(20_000);
});

test("an approval that was superseded leads to the new one, and does not show that one's arguments", async () => {
  const { gate, context, approver, mine, hold } = await startGateWithAgents();
  const { approvalId } = await hold(mine, 1);
  await addRules(gate, { name: "fixed", tools: ["crm__wipe"], set: { m: 2 } });
  await gate.decide(approvalId, "approve");

  const { id } = await gate.pendingApproval();
  expect(await getApproval(context, approver, approvalId)).toMatchObject({ supersededBy: id, preview: null });
  expect((await getApproval(context, approver, id)).preview.arguments).toEqual({ m: 2 });
});

test("a member sees only their own agents' requests, and only those who decide see arguments", async () => {
  const { context, member, auditor, mine, other, hold } = await startGateWithAgents();
  const own = (await hold(mine, "private")).approvalId;
  const foreign = await hold(other, "private");

  expect(idsOf(await listApprovals(context, member, {}))).toEqual([own]);
  for (const query of [{ agent: other.id }, { call: foreign.id }, { run: other.id }]) {
    expect(idsOf(await listApprovals(context, member, query))).toEqual([]);
  }
  await expect(getApproval(context, member, foreign.approvalId)).rejects.toMatchObject({ code: "NOT_FOUND" });
  expect(await countPendingApprovals(context, member)).toBe(1);
  expect(await countPendingApprovals(context, auditor)).toBe(2);

  for (const actor of [member, auditor]) {
    const seen = [
      await getApproval(context, actor, own),
      await listApprovals(context, actor, { include: "preview" }),
    ];
    expect(JSON.stringify(seen)).not.toContain("private");
  }
});
