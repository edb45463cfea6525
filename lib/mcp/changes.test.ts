import { expect, test } from "vitest";
import { setAgentStatus } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { configFrom } from "@/test/config";
import { startGate } from "@/test/gate";
import { CLIENT_KINDS } from "@/test/mcp-clients";
import { connect, openSession, startRun, wire } from "@/test/mcp-scene";
import { eventually, startScene } from "@/test/scene";
import { latch, tool } from "@/test/tools";

const TOOLS_CHANGED = "notifications/tools/list_changed";

const grant = (gate, agent, pattern) =>
  gate.change((change) => editWhitelist(change, { holder: { agentId: agent.id }, add: [pattern] }));

const openStreams = (gate, token) =>
  Promise.all([
    wire(gate, token).send(),
    wire(gate, token).modern("subscriptions/listen", { notifications: { toolsListChanged: true } }),
  ]);

test.each(CLIENT_KINDS)("a %s client is told when its own list changes", async (kind) => {
  const { gate } = await startScene();
  const agent = await gate.addAgent("reader", ["app__get"]);
  const mcp = await connect(gate, agent.token, { kind });
  if (kind === "modern") await mcp.client.listen({ toolsListChanged: true });
  await eventually(() => expect(gate.context.mcp.listeners.size).toBe(1));

  await grant(gate, agent, "app__put");
  await eventually(() => expect(mcp.notifications.map(({ method }) => method)).toEqual([TOOLS_CHANGED]));
  expect(await mcp.toolNames()).toContain("app__put");
  await mcp.close();
  await eventually(() => expect(gate.context.mcp.listeners.size).toBe(0));
});

test("nothing is announced but what changes the agent's own view", async () => {
  const { gate, upstream } = await startScene();
  const agent = await gate.addAgent("reader", ["app__get"]);
  const streams = await openStreams(gate, agent.token);
  const setTools = (tools) => {
    upstream.setTools(tools, { notify: false });
    return gate.context.sources.checkNow(upstream.id);
  };

  await gate.addAgent("other", ["app__*"]);
  await grant(gate, agent, "app__g*");
  await setTools([tool("get", "read"), tool("getaway", "read")]);
  await setTools([tool("get", "read", { description: "Changed, and so quarantined." })]);
  await gate.context.snapshots.refresh();
  await gate.stop();

  for (const stream of streams) {
    expect(await stream.last).not.toBe("broke off");
    expect(stream.messages.filter(({ method }) => method?.endsWith("list_changed"))).toMatchObject([
      { method: TOOLS_CHANGED },
    ]);
  }
});

test("a legacy client that reconnects hears of a change that it missed", async () => {
  const { gate } = await startScene();
  const agent = await gate.addAgent("reader", ["app__get"]);
  const session = await openSession(gate, agent.token);
  const before = await session.send();
  await gate.stop();
  await before.last;

  const restarted = await startGate({ databaseUrl: gate.databaseUrl });
  await grant(restarted, agent, "app__put");
  const headers = { "last-event-id": before.lastEventId };
  const after = await wire(restarted, agent.token, session.headers).send(undefined, { headers });
  await eventually(() => expect(after.messages).toMatchObject([{ method: TOOLS_CHANGED }]));
});

test("streams end when their run expires, and when the token is revoked", async () => {
  const slow = latch();
  const { gate, upstream, agent, token } = await startScene([tool("slow", "read", slow)]);
  const ofRun = await openStreams(gate, await startRun(gate, token));
  const ofAgent = await openStreams(gate, token);

  gate.clock.advance(3601_000);
  await Promise.all(ofRun.map(({ last }) => last));
  await eventually(() => expect([...gate.context.mcp.listeners.keys()]).toEqual([agent.id]));

  const calling = wire(gate, token).call("app__slow");
  await eventually(() => expect(upstream.calls).toHaveLength(1));
  gate.clock.advance(6000);
  const call = await calling;
  await gate.change((change) => setAgentStatus(change, { id: agent.id, status: "revoked" }));
  await Promise.all(ofAgent.map(({ last }) => last));
  expect((await call.last).error.message).toMatch(/^UNAUTHENTICATED/);
  slow.open();
});

test("a run's streams are limited", async () => {
  const { gate, token } = await startScene([], {
    config: await configFrom({ limits: { callsInFlightPerRun: 2 } }),
  });
  expect((await openStreams(gate, token)).map(({ status }) => status)).toEqual([200, 200]);
  expect((await openStreams(gate, token)).map(({ status }) => status)).toEqual([429, 429]);
});

test.each(CLIENT_KINDS)(
  "a %s client that is granted a tool on request is told to list again",
  async (kind) => {
    const { gate } = await startScene();
    const { token } = await gate.addAgent("asker", [], { mayRequest: ["app__get"] });
    const mcp = await connect(gate, token, { kind });
    if (kind === "modern") await mcp.client.listen({ toolsListChanged: true });
    await eventually(() => expect(gate.context.mcp.listeners.size).toBe(1));

    const answer = await mcp.client.callTool({
      name: "gatehouse__request_tool",
      arguments: { need: "app__get" },
    });
    expect(answer.structuredContent).toMatchObject({ status: "granted", tools: ["app__get"] });
    await eventually(() => expect(mcp.notifications.map(({ method }) => method)).toEqual([TOOLS_CHANGED]));
    expect(await mcp.toolNames()).toContain("app__get");
    await mcp.close();
  },
);
