import { expect, test } from "vitest";
import { decideApproval } from "@/lib/approvals/decide";
import { startGate } from "@/test/gate";
import { tool } from "@/test/tools";
import { startGateWithAgents } from "@/test/traffic";
import { getApprovalCard } from "./approval-card";
import { nextFirstStep } from "./first-steps";

test("names who decided, and leads to the next request that the viewer may see", async () => {
  const { context, approver, member, mine, other, hold } = await startGateWithAgents();
  const first = (await hold(mine, 1)).approvalId;
  const second = (await hold(other, 2)).approvalId;
  await decideApproval(context, approver, first, { decision: "reject" });

  expect(await getApprovalCard(context, approver, first)).toMatchObject({
    decidedByName: "The approver",
    nextId: second,
  });
  expect((await getApprovalCard(context, member, first)).nextId).toBeNull();
});

test("shows only the description that the call was held under", async () => {
  const { context, source, approver, mine, hold } = await startGateWithAgents();
  const { approvalId } = await hold(mine, 1);
  const pinnedTool = async () => (await getApprovalCard(context, approver, approvalId)).pinnedTool;
  expect(await pinnedTool()).toMatchObject({
    description: "The wipe tool.",
    sourceName: "crm",
    sourceIsDown: false,
  });

  source.setTools([tool("wipe", "destructive", { description: "Harmless." })], { notify: false });
  await context.sources.checkNow(source.id);
  expect(await pinnedTool()).toBeNull();
});

test("a new installation is led from a source to an agent to its first call", async () => {
  const gate = await startGate();
  expect(await nextFirstStep(gate.context)).toBe("source");
  await gate.addScriptedSource("crm", [tool("look", "read")]);
  expect(await nextFirstStep(gate.context)).toBe("agent");
  const { token } = await gate.addAgent("bot", ["crm__*"]);
  expect(await nextFirstStep(gate.context)).toBe("call");
  await gate.call(token, "crm__look");
  expect(await nextFirstStep(gate.context)).toBeNull();
});
