import { expect, it } from "vitest";
import { adminTokenActor } from "@/lib/core/actor";
import { startGate } from "@/test/gate";
import { tool } from "@/test/tools";
import { classifyTools } from "./classify-tools";
import { grantSource, listAgentReach } from "./onboarding";
import { reviewTools } from "./review";
import { getSource } from "./source-views";
import { listTools } from "./tool-views";

const bare = (name) => tool(name, "read", { annotations: undefined });
const toolsOf = async (gate, query = {}) => (await listTools(gate.context, adminTokenActor, query)).items;

it("takes zone and content from a preset, and otherwise needs a zone", async () => {
  const gate = await startGate();
  const { id, url } = await gate.addScriptedSource("hub", [bare("get_me")], {
    preset: "github",
    zone: undefined,
  });

  expect(await getSource(gate.context, adminTokenActor, id)).toMatchObject({
    zone: "trusted",
    content: "code",
  });
  expect(await toolsOf(gate)).toMatchObject([{ effect: "read", effectFrom: "preset", suggestion: null }]);
  await expect(gate.addSource("a", { kind: "mcp", url }, { zone: undefined })).rejects.toThrow("zone: give");
  await expect(gate.addSource("a", { kind: "mcp", url }, { preset: "hub" })).rejects.toThrow(
    "filesystem, git,",
  );
});

it("gives a suggestion no force until it is confirmed, and lets it be taken back", async () => {
  const gate = await startGate();
  const { id } = await gate.addScriptedSource("shop", [bare("list_orders")]);
  const { token } = await gate.addAgent("bot", ["shop__*"]);
  const statusOfCall = async (m) =>
    (await gate.call(token, "shop__list_orders", { m }, { waitSeconds: 0 })).status;
  const setEffect = (effect) =>
    gate.change((change) =>
      classifyTools(change, { sourceId: id, tools: [{ name: "list_orders", effect }] }),
    );

  expect(await toolsOf(gate)).toMatchObject([{ suggestion: { effect: "read" } }]);
  expect(await statusOfCall(1)).toBe("pending");
  await setEffect("read");
  expect(await statusOfCall(2)).toBe("done");
  await setEffect(null);
  expect(await statusOfCall(3)).toBe("pending");
});

it("doubts a tool that calls itself a read but does not look like one", async () => {
  const gate = await startGate();
  await gate.addScriptedSource("shop", [tool("delete_order", "read"), tool("get_order", "read")]);
  expect(await toolsOf(gate)).toMatchObject([
    { suggestion: { effect: "destructive" } },
    { suggestion: null },
  ]);
});

it("decides none of several new tools if one has changed since it was seen", async () => {
  const gate = await startGate();
  const source = await gate.addScriptedSource("shop", []);
  async function offer(tools) {
    source.setTools(tools, { notify: false });
    await gate.context.sources.checkNow(source.id);
  }
  await offer([tool("a", "read"), tool("b", "read")]);
  const tools = (await toolsOf(gate)).map(({ id, offeredPin }) => ({ id, offeredPin }));
  await offer([tool("a", "read"), tool("b", "write")]);

  await expect(gate.change((change) => reviewTools(change, { decision: "accept", tools }))).rejects.toThrow(
    "changed again",
  );
  expect(await toolsOf(gate, { status: "quarantined" })).toMatchObject([
    { offeredEffect: "read" },
    { offeredEffect: "write" },
  ]);
});

it("grants only the tools that read", async () => {
  const gate = await startGate();
  const { id: sourceId } = await gate.addScriptedSource("shop", [tool("look", "read"), tool("add", "write")]);
  const { id: agentId, token } = await gate.addAgent("bot", []);
  await gate.change((change) => grantSource(change, { sourceId, agentId, scope: "reads" }));

  expect(await listAgentReach(gate.context, adminTokenActor, sourceId)).toMatchObject([{ granted: 1 }]);
  expect((await gate.call(token, "shop__look")).status).toBe("done");
  expect((await gate.call(token, "shop__add")).code).toBe("TOOL_NOT_GRANTED");
});
