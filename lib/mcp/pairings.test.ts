import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startGate } from "@/test/gate";
import { CLIENT_KINDS, textOf } from "@/test/mcp-clients";
import { addUnheldSource, connect } from "@/test/mcp-scene";
import { eventually } from "@/test/scene";
import { temporaryFolder } from "@/test/temporary-folder";
import { startModernServer, startSessionServer, startSseServer } from "@/test/upstreams/sdk-http";

const ROOT = join(import.meta.dirname, "../..");

const overHttp = (start) => async () => {
  const server = await start();
  onTestFinished(server.stop);
  return { url: server.url };
};

const overStdio =
  (...flags) =>
  () => ({ command: [process.execPath, join(ROOT, "test/upstreams/sdk-stdio.mjs"), ...flags] });

const UPSTREAMS = [
  ["modern HTTP", "modern", overHttp(startModernServer)],
  ["legacy HTTP", "legacy", overHttp(startSessionServer)],
  ["legacy SSE", "legacy", overHttp(startSseServer)],
  ["modern stdio", "modern", overStdio("modern-only")],
  ["legacy stdio", "legacy", overStdio()],
];

const onElicit = () => ({ action: "accept", content: { name: "Ada" } });

describe.each(UPSTREAMS)("a %s source", (_name, era, start) => {
  test.each(CLIENT_KINDS)("serves a %s client", async (kind) => {
    const gate = await startGate();
    await addUnheldSource(gate, "sdk", await start());
    const { token } = await gate.addAgent("bot", ["sdk__*"]);
    const mcp = await connect(gate, token, { kind, onElicit });
    const { client } = mcp;
    await mcp.toolNames();

    expect(textOf(await mcp.call("sdk__era"))).toBe(era);
    const routed = { region: "서울", page: { size: 5 } };
    expect((await mcp.call("sdk__route", routed)).structuredContent).toEqual(routed);
    expect(await mcp.call("sdk__picture")).toMatchObject({
      content: [{ type: "image", data: "iVBORw0KGgo=" }],
      _meta: { "example.com/mark": 1 },
    });
    expect((await client.getPrompt({ name: "sdk__brief" })).messages[0].content.text).toBe("Be brief.");
    expect((await client.readResource({ uri: "notes://pages/7" })).contents[0].text).toBe("Welcome");
    await expect(client.readResource({ uri: "notes://absent" })).rejects.toMatchObject({
      code: -32602,
      data: { uri: "notes://absent" },
    });

    const reports = [];
    await mcp.call("sdk__chatter", {}, { onprogress: (report) => reports.push(report) });
    expect(reports).toEqual([{ progress: 1, total: 2 }]);
    // A modern client gets logs only when it asks for them.
    expect(mcp.notifications.map(({ params }) => params.data)).toEqual(kind === "modern" ? [] : ["half way"]);

    expect(textOf(await mcp.call("sdk__greet"))).toBe("Hello, Ada");
    expect(await gate.context.db.record.count({ where: { tool: "sdk__greet", kind: "call.settled" } })).toBe(
      1,
    );
    const mute = await connect(gate, token, { kind });
    expect(
      await mute.call("sdk__greet").then(
        ({ isError }) => isError,
        () => true,
      ),
    ).toBe(true);

    const controller = new AbortController();
    const cancelled = mcp.call("sdk__wait", {}, { signal: controller.signal }).catch(() => "cancelled");
    const hasStatus = (status) =>
      eventually(async () => expect(textOf(await mcp.call("sdk__status"))).toBe(status));
    await hasStatus("waiting");
    controller.abort();
    await hasStatus(await cancelled);
    expect(gate.logged).toEqual([]);
  });
});

test("the official everything and memory servers work with every official client", {
  timeout: 90_000,
}, async () => {
  const gate = await startGate();
  const command = (name) => [
    process.execPath,
    join(ROOT, `node_modules/@modelcontextprotocol/${name}/dist/index.js`),
  ];
  const env = { MEMORY_FILE_PATH: join(temporaryFolder({}), "memory.jsonl") };
  await addUnheldSource(gate, "all", { command: command("server-everything") });
  await addUnheldSource(gate, "memory", { command: command("server-memory"), env });
  const { token } = await gate.addAgent("bot", ["all__*", "memory__*"]);

  for (const kind of CLIENT_KINDS) {
    const mcp = await connect(gate, token, { kind, onElicit });
    const { client } = mcp;
    expect(await mcp.toolNames()).toEqual(expect.arrayContaining(["all__echo", "memory__read_graph"]));

    expect(textOf(await mcp.call("all__get-sum", { a: 2, b: 3 }))).toContain("5");
    const weather = await mcp.call("all__get-structured-content", { location: "Chicago" });
    expect(weather.structuredContent.temperature).toBeTypeOf("number");
    expect((await mcp.call("all__get-tiny-image")).content.map(({ type }) => type)).toContain("image");
    expect(textOf(await mcp.call("all__trigger-elicitation-request"))).toContain("Ada");
    const reports = [];
    const onprogress = ({ progress }) => reports.push(progress);
    await mcp.call("all__trigger-long-running-operation", { duration: 0.2, steps: 2 }, { onprogress });
    expect(reports[0]).toBe(1);

    const prompt = await client.getPrompt({ name: "all__args-prompt", arguments: { city: "Busan" } });
    expect(prompt.messages[0].content.text).toContain("Busan");
    const link = (await mcp.call("all__get-resource-links", { count: 1 })).content.at(-1);
    for (const { uri } of [link, ...(await client.listResources()).resources]) {
      expect((await client.readResource({ uri })).contents[0].uri).toBe(uri);
    }

    await mcp.call("memory__create_entities", {
      entities: [{ name: kind, entityType: "client", observations: [] }],
    });
    expect((await mcp.call("memory__read_graph")).structuredContent.entities.at(-1).name).toBe(kind);
  }
});
