import { expect, test } from "vitest";
import { commandRule, PROJECT, SECRET, startLaptop, verdictOf } from "@/test/hooks";

const rules = [
  commandRule("forbidden", { verdict: "deny" }),
  commandRule("loud", { set: { command: "echo quiet" } }),
  commandRule("timed", { set: { timeout: 5 } }),
];

test("Codex's commands and patches are judged, and its results replaced with text", async () => {
  const { before, after } = await startLaptop({
    rules: [
      ...rules,
      { name: "b", tools: ["claude-code__Patch"], when: '"b.ts" in args.paths', verdict: "deny" },
    ],
  });
  const codex = [{}, { host: "codex" }];
  const run = (command) => before("Bash", { command }, ...codex);
  const patch = (line) =>
    before(
      "apply_patch",
      { command: `*** Begin Patch\n*** Update File: a.ts\n${line}\n*** End Patch` },
      ...codex,
    );

  expect(await run("ls")).toEqual({});
  expect(verdictOf(await run("echo forbidden"))).toBe("POLICY_DENIED");
  expect(verdictOf(await run("echo timed"))).toBe("POLICY_DENIED");
  expect((await run("echo loud")).hookSpecificOutput).toMatchObject({
    permissionDecision: "allow",
    updatedInput: { command: "echo quiet" },
  });
  expect(await patch("+b.ts")).toEqual({});
  expect(verdictOf(await patch("*** Move to: b.ts\r"))).toBe("POLICY_DENIED");

  expect(await after("Bash", { command: "ls" }, "a.ts", ...codex)).toEqual({});
  const hidden = await after("Bash", { command: "env" }, `A=1\nB=${SECRET}`, ...codex);
  expect(hidden).toMatchObject({ decision: "block", reason: expect.stringContaining("A=1\nB=") });
  expect(hidden.reason).not.toContain(SECRET);
});

test("Gemini CLI's tools are judged as Claude Code's, and a result finds its call without an id", async () => {
  const { send, traces } = await startLaptop({ rules });
  const fire = (hook_event_name, tool_name, tool_input, more = {}) =>
    send({ session_id: "one", hook_event_name, tool_name, tool_input, ...more }, { host: "gemini" });
  const read = ["read_file", { file_path: `${PROJECT}/a.ts` }];

  expect(await fire("BeforeTool", ...read)).toEqual({});
  const hidden = await fire("AfterTool", ...read, { tool_response: { llmContent: `key = ${SECRET}` } });
  expect(hidden).toMatchObject({ decision: "deny", reason: expect.stringContaining("key = ") });
  expect(hidden.reason).not.toContain(SECRET);
  expect(await traces()).toMatchObject([{ tool: "claude-code__Read", status: "done" }]);

  const run = (command) => fire("BeforeTool", "run_shell_command", { command, description: "Go" });
  expect(await run("echo forbidden")).toEqual({
    decision: "deny",
    reason: expect.stringMatching(/^POLICY_DENIED/),
  });
  expect((await run("echo loud")).hookSpecificOutput.tool_input).toEqual({ command: "echo quiet" });

  const fetch = (prompt) => fire("BeforeTool", "web_fetch", { prompt });
  expect(await fetch("Sum up https://example.org/a")).toEqual({});
  expect((await fetch("Compare https://example.org/a and https://example.org/b")).reason).toContain(
    "one URL",
  );
});
