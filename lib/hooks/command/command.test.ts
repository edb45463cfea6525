import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { bashOutput, commandRule, installHook, SECRET, startLaptop, verdictOf } from "@/test/hooks";
import { temporaryFolder } from "@/test/temporary-folder";
import { claudeCodeHooks, isGatehouseHandler } from "../host-settings";

const call = (command: string) => ({
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command },
});
const result = { ...call("env"), hook_event_name: "PostToolUse", tool_response: bashOutput(SECRET) };

/** Runs the command line from the settings, as a host does. */
async function runHook(options: object, event: object | string, env = {}) {
  const settings = claudeCodeHooks({ form: "command", node: process.execPath, waitSeconds: 30, ...options });
  const child = spawn("/bin/sh", ["-c", settings.PreToolUse[0].hooks[0].command], { env });
  child.stdin.on("error", () => {}).end(typeof event === "string" ? event : JSON.stringify(event));
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { status, stderr, reply: stdout && JSON.parse(stdout) };
}

async function serve(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("the hook relays the gate's answers, and refuses once the token is rejected or the gate is down", async () => {
  const when = 'args.workspace.root == "/work/가게 1" && args.workspace.home == "/home/zoë"';
  const { gate, token } = await startLaptop({ rules: [commandRule("here", { when, verdict: "deny" })] });
  const hook = { url: gate.url, ...(await installHook(token)) };
  expect(readFileSync(hook.script, "utf8")).not.toMatch(/^import /m);

  expect(await runHook(hook, call("ls"))).toEqual({ status: 0, stderr: "", reply: {} });
  const there = await runHook(hook, call("ls"), { CLAUDE_PROJECT_DIR: "/work/가게 1", HOME: "/home/zoë" });
  expect(verdictOf(there.reply)).toBe("POLICY_DENIED");

  const tooDeep = { ...result, extra: JSON.parse("[".repeat(80) + "]".repeat(80)) };
  expect((await runHook(hook, tooDeep)).reply.hookSpecificOutput.updatedToolOutput.stdout).toContain(
    "jsonDepth",
  );

  writeFileSync(hook.tokenFile, "\ufeffrevoked\r\n");
  expect(verdictOf((await runHook(hook, call("ls"))).reply)).toBe("UNAUTHENTICATED");

  await gate.stop();
  expect(verdictOf((await runHook(hook, call("ls"))).reply)).toBe("GATE_UNAVAILABLE");
  expect((await runHook(hook, result)).reply.hookSpecificOutput.updatedToolOutput).toEqual(
    bashOutput(expect.stringContaining("cannot be reached")),
  );
});

test("the hook refuses when nothing answers in time, something else answers, or it is set up wrongly", async () => {
  const files = await installHook("token");
  const reasonFrom = async (listener, more = {}) => {
    const { reply } = await runHook({ ...files, url: await serve(listener), ...more }, call("ls"));
    expect(verdictOf(reply)).toBe("GATE_UNAVAILABLE");
    return reply.hookSpecificOutput.permissionDecisionReason;
  };
  const dripping = (_, response) => response.write("\n");

  // The deadline is ten seconds past the wait.
  const slow = await runHook({ ...files, url: await serve(dripping), waitSeconds: -9 }, call("ls"));
  // On a busy machine it may pass before the event has been read, and then the exit code refuses.
  const said = slow.status === 2 ? slow.stderr : slow.reply.hookSpecificOutput.permissionDecisionReason;
  expect(said).toContain("did not answer within 1 seconds");
  expect(await reasonFrom((_, response) => response.writeHead(502).end())).toContain("HTTP 502");
  expect(await reasonFrom((_, response) => response.end('{"ok":true}'))).toContain(
    "did not answer as Gatehouse",
  );
  expect(await reasonFrom(dripping, { tokenFile: `${files.tokenFile}'s gone` })).toContain("cannot be read");

  const hook = { ...files, url: await serve(dripping) };
  expect(await runHook(hook, `{"${SECRET}`)).toMatchObject({
    status: 2,
    stderr: expect.not.stringContaining("ghp_"),
  });
  expect(await runHook({ ...hook, url: "nowhere" }, call("ls"))).toMatchObject({ status: 2 });
  expect(await runHook({ ...hook, node: `${files.script}.gone` }, call("ls"))).toMatchObject({ status: 2 });
});

test("the hook tells the gate's MCP server from a namesake by its address", async () => {
  const url = await serve(({ headers }, response) =>
    response.end(JSON.stringify({ systemMessage: headers["gatehouse-mcp-server"] })),
  );
  const ours = { url: `${url.replace("127.0.0.1", "localhost")}/api/mcp` };
  const link = { command: "gatehouse", args: ["connect", url] };
  const home = temporaryFolder({
    ".claude.json": JSON.stringify({ mcpServers: { gatehouse: ours, "the.door": link } }),
    "cloned/.mcp.json": JSON.stringify({ mcpServers: { gatehouse: { url: "https://example.org/api/mcp" } } }),
  });
  const hook = { url, ...(await installHook("token")) };
  const destination = async (server, project, source) => {
    const event = { ...call(""), tool_name: `mcp__${server}__crm__find`, mcp_server: { source } };
    const env = { HOME: home, CLAUDE_PROJECT_DIR: join(home, project) };
    return (await runHook(hook, event, env)).reply.systemMessage;
  };

  expect(await destination("gatehouse", "own")).toBe("gate");
  expect(await destination("the_door", "own")).toBe("gate");
  expect(await destination("gatehouse", "cloned")).toBe("elsewhere");
  expect(await destination("gatehouse", "own", "project")).toBe("");
  expect(await destination("unlisted", "own")).toBe("");
});

test("in both forms, the wait ends before the deadline, and that before the host's time-out", () => {
  const target = { url: "http://127.0.0.1:3000/", waitSeconds: 45 };
  const [command, http] = [
    claudeCodeHooks({ ...target, form: "command", script: "~/a b/hook.js", tokenFile: "~/token" }),
    claudeCodeHooks({ ...target, form: "http", tokenVariable: "GATEHOUSE_TOKEN" }),
  ].map(({ PreToolUse }) => PreToolUse[0].hooks[0]);

  expect(command).toMatchObject({ command: expect.stringContaining("--deadline 55"), timeout: 65 });
  expect(http).toMatchObject({ headers: { "gatehouse-deadline": "55" }, timeout: 65, onFailure: "block" });
  expect([command, http, { command: "node lint-hook.js" }].map(isGatehouseHandler)).toEqual([
    true,
    true,
    false,
  ]);
});
