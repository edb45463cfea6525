import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { editWhitelist } from "@/lib/agents/grants";
import { packageRoot } from "@/lib/core/package-root";
import { connectBundleOptions } from "@/scripts/build/bundle.mjs";
import { startGate } from "@/test/gate";
import { startIdleProxy } from "@/test/idle-proxy";
import { CLIENT_KINDS, connectOver, textOf } from "@/test/mcp-clients";
import { addUnheldSource } from "@/test/mcp-scene";
import { eventually, startScene } from "@/test/scene";
import { serveOnLoopback } from "@/test/upstreams/http";
import { startModernServer } from "@/test/upstreams/sdk-http";

// Within the project, so that the bundle finds its packages.
const BUNDLE = join(packageRoot(), `dist/connect-${process.pid}.js`);
const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';

let inputs: string[];
beforeAll(async () => {
  const { metafile } = await build({ ...connectBundleOptions(BUNDLE), metafile: true });
  inputs = Object.values(metafile.outputs)[0].imports.map(({ path }) => path);
});
afterAll(() => rmSync(BUNDLE));

async function run(operands: string[], token: string | undefined, input = "") {
  const child = spawn(process.execPath, [BUNDLE, "connect", ...operands], {
    env: { GATEHOUSE_TOKEN: token },
  });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { stdout, stderr, status };
}

async function connectThroughBridge(url: string, token: string, options) {
  const Transport = options.kind === "v1" ? StdioV1 : StdioClientTransport;
  const command = {
    command: process.execPath,
    args: [BUNDLE, "connect", url],
    env: { GATEHOUSE_TOKEN: token },
  };
  const mcp = await connectOver(new Transport({ ...command, stderr: "ignore" }), options);
  onTestFinished(mcp.close);
  return mcp;
}

test("it loads nothing of the server", () => {
  expect(inputs.filter((path) => !path.startsWith("node:"))).toEqual(["eventsource-parser"]);
});

test.each(CLIENT_KINDS)("a %s stdio client works through it", async (kind) => {
  const { gate } = await startScene();
  const upstream = await startModernServer();
  onTestFinished(upstream.stop);
  await addUnheldSource(gate, "sdk", { url: upstream.url });
  const agent = await gate.addAgent("desktop", ["sdk__*"]);
  const onElicit = () => ({ action: "accept", content: { name: "Ada" } });
  const mcp = await connectThroughBridge(gate.url, agent.token, { kind, onElicit });

  expect((await mcp.call("sdk__route", { region: "서울" })).structuredContent).toEqual({ region: "서울" });
  expect(textOf(await mcp.call("sdk__greet"))).toBe("Hello, Ada");
  await expect(mcp.call("app__get")).rejects.toMatchObject({ code: -32602 });

  const controller = new AbortController();
  const cancelled = mcp.call("sdk__wait", {}, { signal: controller.signal }).catch(() => "cancelled");
  const hasStatus = (status) =>
    eventually(async () => expect(textOf(await mcp.call("sdk__status"))).toBe(status));
  await hasStatus("waiting");
  controller.abort();
  await hasStatus(await cancelled);

  if (kind === "modern") await mcp.client.listen({ toolsListChanged: true });
  await eventually(() => expect(gate.context.mcp.listeners.size).toBe(1));
  await gate.change((change) => editWhitelist(change, { holder: { agentId: agent.id }, add: ["app__get"] }));
  await eventually(() =>
    expect(mcp.notifications).toMatchObject([{ method: "notifications/tools/list_changed" }]),
  );

  await gate.stop();
  await expect(mcp.call("app__get")).rejects.toThrow(/GATE_UNAVAILABLE: Gatehouse cannot be reached/);
  await expect(mcp.call("app__get")).rejects.toThrow(/GATE_UNAVAILABLE/);
});

test("it writes only protocol, keeps numbers exact, and takes lines as editors save them", async () => {
  const { gate, token } = await startScene();
  const call =
    '{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"app__get","arguments":{"m":9007199254740993}}}';
  const { stdout, ...rest } = await run(
    [`${gate.url}/api/mcp/`],
    ` ${token}\n`,
    `\uFEFF\r\nnonsense\r\n${call}`,
  );

  expect(rest).toEqual({ status: 0, stderr: "" });
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: null, error: { code: -32700 } },
    { id: 7, result: { content: [{ text: '{"m":9007199254740993}' }] } },
  ]);
});

test("it says what is wrong, to the client and on standard error", async () => {
  const gate = await startGate();
  const website = await serveOnLoopback((_request, response) => response.end("<html>"));
  onTestFinished(website.stop);
  const gone = await serveOnLoopback(() => {});
  await gone.stop();

  expect(await run([gate.url], undefined)).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("Set GATEHOUSE_TOKEN"),
  });
  expect(await run([], "token")).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("takes one URL"),
  });
  for (const [url, cause] of [
    [gate.url, "refused GATEHOUSE_TOKEN"],
    [gone.origin, "cannot be reached"],
    [website.origin, "not with MCP"],
  ]) {
    const { stdout, stderr, status } = await run([url], "not-a-real-token", PING);
    expect(JSON.parse(stdout)).toMatchObject({ id: 1, error: { message: expect.stringContaining(cause) } });
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stdout + stderr).not.toContain("not-a-real-token");
  }
});

test.each(["legacy", "modern"])("a %s client's long wait outlasts a proxy's idle limit", async (kind) => {
  const { gate } = await startScene();
  const { token } = await gate.addAgent("patient", ["app__*"], { waitSeconds: 3600 });
  const proxy = await startIdleProxy(gate);
  const mcp = await connectThroughBridge(proxy.url, token, { kind });

  const reports = [];
  const result = mcp.call("app__drop", {}, { onprogress: (report) => reports.push(report) });
  const { id } = await gate.pendingApproval();
  await proxy.pass(60_000);
  await eventually(() => expect(reports.length).toBeGreaterThan(3));
  await gate.decide(id, "approve");
  expect(textOf(await result)).toBe("{}");
});

test("a task can be followed through it", async () => {
  const { gate, token } = await startScene();
  const tasks = new TasksClientExtension();
  await connectThroughBridge(gate.url, token, { kind: "modern", extensions: [tasks] });

  const { task } = await tasks.callTool({ name: "app__drop" });
  await gate.decide((await gate.pendingApproval()).id, "approve");
  expect(textOf((await tasks.waitFor(task.taskId, { pollIntervalMs: 20 })).result)).toBe("{}");
});
