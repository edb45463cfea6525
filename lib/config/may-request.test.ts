import { expect, test, vi } from "vitest";
import { configFrom } from "@/test/config";
import { startGate } from "@/test/gate";
import { connect } from "@/test/mcp-scene";
import { eventually } from "@/test/scene";
import { temporaryFolder } from "@/test/temporary-folder";
import { applyConfig } from "./apply";
import { exportConfig } from "./export";

const TOKEN = "the-token-of-the-reader";

async function start(mayRequest: string[]) {
  const root = temporaryFolder({ "guide.md": "Hello" });
  const fileWith = (mayRequest: string[]) =>
    configFrom({
      sources: { docs: { kind: "files", zone: "internal", root } },
      agents: { reader: { token: TOKEN, tools: [], mayRequest } },
    });
  const gate = await startGate({ config: await fileWith(mayRequest) });
  await vi.waitUntil(() => gate.context.sources.eachTriedOnce, { timeout: 10_000 });
  return {
    gate,
    apply: async (next: string[]) => applyConfig(gate.context, await fileWith(next)),
    ask: async (need: string) =>
      (await gate.request("/api/v1/tool-requests", { token: TOKEN, body: { need } })).body,
  };
}

test("a file's mayRequest decides what is granted at once over REST, and is exported", async () => {
  const { gate, apply, ask } = await start(["docs__read", "docs__list"]);
  expect(await ask("read a document from the docs folder")).toMatchObject({
    status: "granted",
    tools: ["docs__read"],
  });
  expect((await gate.call(TOKEN, "docs__read", { path: "guide.md" })).status).toBe("done");
  expect((await ask("search the docs")).status).toBe("pending");

  await apply(["docs__se*"]);
  expect((await ask("list the files in the docs folder")).status).toBe("pending");
  expect(await ask("search in docs")).toMatchObject({ status: "granted", tools: ["docs__search"] });

  const { text, variables } = await exportConfig(gate.context);
  const env = Object.fromEntries([...variables].map(([name, { value }]) => [name, value ?? TOKEN]));
  const copy = await startGate({ config: await configFrom(text, env) });
  expect(await copy.context.db.agent.findMany()).toMatchObject([
    { name: "reader", mayRequest: ["docs__se*"] },
  ]);
});

test("an MCP client that is granted a tool by a file's mayRequest lists it and calls it", async () => {
  const { gate } = await start(["docs__read"]);
  const mcp = await connect(gate, TOKEN, { kind: "v1" });
  await eventually(() => expect(gate.context.mcp.listeners.size).toBe(1));
  expect(await mcp.toolNames()).not.toContain("docs__read");

  const answer = await mcp.client.callTool({
    name: "gatehouse__request_tool",
    arguments: { need: "Read a file from the docs" },
  });
  expect(answer.structuredContent).toMatchObject({ status: "granted", tools: ["docs__read"] });
  await eventually(() =>
    expect(mcp.notifications).toMatchObject([{ method: "notifications/tools/list_changed" }]),
  );
  expect(await mcp.toolNames()).toContain("docs__read");
  const read = await mcp.client.callTool({ name: "docs__read", arguments: { path: "guide.md" } });
  expect(JSON.stringify(read.content)).toContain("Hello");
});
