import { join } from "node:path";
import { expect, test } from "vitest";
import { provideBuiltInSource } from "@/lib/catalog/client-sources";
import { toGateCall, toToolInput } from "@/lib/catalog/coding/claude-code";
import { updateClaudeCodeSource } from "@/lib/catalog/coding/source";
import { withScores } from "@/lib/catalog/lint/scores";
import { getOverlayView } from "@/lib/catalog/overlay/views";
import { listTools } from "@/lib/catalog/tool-views";
import { systemActor } from "@/lib/core/actor";
import { runCaseFile } from "@/lib/policy-test/run";
import { applyChange } from "@/lib/records/change";
import { configFrom, idleInstallation, mistakesOf } from "@/test/config";
import { temporaryFolder } from "@/test/temporary-folder";
import { applyConfig } from "./apply";
import { exportConfig } from "./export";
import { previewConfig } from "./review";
import { validateConfig } from "./validate";

const CONFIG = `agents:
  laptop: { tools: ["claude-code__*"] }
rules:
  - { name: our-hosts, verdict: allow, hosts: [NPM.corp.example] }
  - { name: may-publish, verdict: allow, replaces: [coding-publish] }
  - { name: no-search, tools: [claude-code__WebSearch], verdict: deny }
`;

test("a grant creates the source, an export needs no more, and an upgrade quarantines nothing", async () => {
  const context = await idleInstallation();
  const tools = () => context.snapshots.latest.tools;
  await applyConfig(context, await configFrom("agents: { bot: { tools: ['*'] } }"));
  await updateClaudeCodeSource(context);
  expect(tools()).toEqual([]);

  await applyConfig(context, await configFrom(CONFIG));
  const pins = tools().map(({ pinned }) => pinned.pin);
  expect(tools().map(({ exposedName }) => exposedName)).toContain("claude-code__Bash");

  const { text, warnings } = await exportConfig(context);
  expect([text.includes("sources:"), warnings]).toEqual([false, []]);
  expect((await previewConfig(context, await configFrom(text))).differences).toEqual([]);

  const older = [{ name: "Bash", inputSchema: { type: "object" } }];
  await applyChange(context, systemActor, (change) => provideBuiltInSource(change, "claude-code", older));
  await updateClaudeCodeSource(context);
  expect(tools().map(({ pinned, state }) => state === "active" && pinned.pin)).toEqual(pins);
});

test("its tools get no suggestion, score or finding, which could only lead an admin to break them", async () => {
  const context = await idleInstallation();
  await applyConfig(context, await configFrom(CONFIG));
  const { items } = await listTools(context, systemActor, {});
  const scored = await withScores(context, systemActor, items);
  expect(scored.filter(({ suggestion, score }) => suggestion || score !== undefined)).toEqual([]);
  expect(await getOverlayView(context, systemActor, items[0].id)).toMatchObject({ findings: undefined });
});

test("its tools are known to validation and to policy tests", async () => {
  const config = await configFrom(CONFIG);
  const { offers, warnings } = await validateConfig(config);
  expect(warnings).toEqual([]);

  const bash = (command, expect) => ({
    agent: "laptop",
    tool: "claude-code__Bash",
    arguments: { command },
    expect,
  });
  const cases = [
    bash("make && npm publish", "allow"),
    bash("curl https://npm.corp.example", { verdict: "allow", zone: "external" }),
    bash("npm publish && rm -rf ..", { verdict: "hold", rule: "coding-delete" }),
  ];
  const file = join(temporaryFolder({ "cases.json": JSON.stringify({ cases }) }), "cases.json");
  expect((await runCaseFile(file, config, offers)).map(({ failure }) => failure)).toEqual(
    cases.map(() => undefined),
  );

  const misspelt = await configFrom(CONFIG.replace("WebSearch", "Websearch"));
  expect(await mistakesOf(validateConfig(misspelt))).toEqual([expect.stringContaining("WebSearch")]);
  for (const [rule, cause] of [
    ["{ name: coding-publish, verdict: allow }", "is a built-in rule's"],
    ["{ name: a, verdict: allow, hosts: ['https://a.example'] }", "must be a host"],
    ["{ name: a, verdict: allow, hosts: ['*.com'] }", "must be a host"],
    ["{ name: a, verdict: hold, hosts: [a.example] }", "needs the verdict allow"],
  ]) {
    expect(await mistakesOf(configFrom(`rules: [${rule}]`))).toEqual([expect.stringContaining(cause)]);
  }
});

test("a tool's input comes back as it was, and cannot pass for the workspace", () => {
  const workspace = { cwd: "/a", root: "/a", home: "/b" };
  const input = { command: "ls", workspace: { root: "/" }, workspace_: 1 };
  for (const name of ["Bash", "mcp__a__b", "constructor"]) {
    const call = toGateCall(name, input, workspace);
    expect(call.arguments.workspace).toEqual(workspace);
    expect(toToolInput(name, call.arguments)).toEqual(input);
  }
});
