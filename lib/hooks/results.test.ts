import fc from "fast-check";
import { expect, test } from "vitest";
import { CUSTOMERS, MEMO } from "@/test/company";
import { bashOutput, PLANTED, PROJECT, readOutput, SECRET, startLaptop, verdictOf } from "@/test/hooks";
import { connectClient, textOf } from "@/test/mcp-clients";
import { dumpDatabase } from "@/test/scene";
import { tool } from "@/test/tools";
import { refusals } from "./hosts/refusals";

const FILE = `${PROJECT}/config.ts`;

/** Each tool's input, and its result as Claude Code 2.1 gives it. */
const resultsWith = (text: string) => [
  ["Bash", { command: "env" }, { ...bashOutput(text), stderr: text, noOutputExpected: false }],
  ["Read", { file_path: FILE }, readOutput(FILE, text)],
  [
    "Read",
    { file_path: FILE },
    { type: "notebook", file: { filePath: FILE, cells: [{ cellType: "code", source: text }] } },
  ],
  ["Grep", { pattern: "a" }, { mode: "content", numFiles: 0, filenames: [], content: text, numLines: 1 }],
  ["Glob", { pattern: "*" }, { filenames: ["a.ts", text], durationMs: 8, numFiles: 2, truncated: false }],
  [
    "WebFetch",
    { url: "https://example.org" },
    { code: 200, codeText: "OK", result: text, url: "https://example.org" },
  ],
  [
    "WebSearch",
    { query: "q" },
    { query: "q", results: [{ tool_use_id: "s_1", content: [{ title: text }] }, text] },
  ],
  [
    "Agent",
    { prompt: "p" },
    { status: "completed", agentId: "abe9", content: [{ type: "text", text }], totalTokens: 2 },
  ],
  ["mcp__notes__read", {}, [{ type: "text", text }]],
  ["mcp__notes__read", {}, text],
  ["mcp__notes__read", {}, { content: [{ type: "text", text }] }],
  ["mcp__notes__read", {}, { rows: [{ id: 7, note: text }] }],
  ["ToolOfTomorrow", {}, { state: "ready", deep: [{ words: text }], count: 1 }],
];

test("every tool's result comes back in its own shape, with only the secret changed", async () => {
  const { gate, after } = await startLaptop();
  const code = (token) => `// 홍길동 <ann@example.org>\r\n\tconst token = "${token}"; // a\u200db \ud83d\n`;
  const first = await after("Bash", { command: "env" }, bashOutput(SECRET));
  const mask = first.hookSpecificOutput.updatedToolOutput.stdout;
  expect(mask).not.toContain(SECRET.slice(8));

  const plain = (token) => `Use ${token} to sign in.`;
  const expected = resultsWith(plain(mask));
  for (const [index, [name, input, output]] of resultsWith(plain(SECRET)).entries()) {
    const { hookSpecificOutput } = await after(name, input, output);
    expect(hookSpecificOutput.updatedToolOutput, name).toEqual(expected[index][2]);
    expect(hookSpecificOutput.additionalContext).toMatch(/^SECRETS_HIDDEN/);
  }

  const read = async (content) =>
    (await after("Read", { file_path: FILE }, readOutput(FILE, content))).hookSpecificOutput
      ?.updatedToolOutput;
  expect(await read(code(SECRET))).toEqual(readOutput(FILE, code(mask)));
  expect(await read(code("none"))).toBeUndefined();

  const image = {
    type: "image",
    file: { base64: `AKIA${"IOSFODNN7EXAMPLQ"}/`.repeat(9), type: "image/png" },
  };
  expect(await after("Read", { file_path: "a.png" }, image)).toEqual({});
  expect(await dumpDatabase(gate)).not.toContain(SECRET);
});

test("an edit may go around a hidden secret, but not write its mask back", async () => {
  const { before, after, send, gate, traces } = await startLaptop();
  const source = `const token = "${SECRET}";\nconst retries = 2;\n`;
  const read = await after("Read", { file_path: FILE }, readOutput(FILE, source));
  const shown = read.hookSpecificOutput.updatedToolOutput.file.content;

  const edit = { file_path: FILE, old_string: "retries = 2", new_string: "retries = 3" };
  expect(await before("Edit", edit)).toEqual({});
  expect(
    await after("Edit", edit, { filePath: FILE, oldString: "retries = 2", originalFile: source }),
  ).toEqual({});
  expect(verdictOf(await before("Write", { file_path: FILE, content: shown }))).toBe("FLOW_DENIED");
  expect(verdictOf(await before("Edit", { ...edit, new_string: shown }))).toBe("FLOW_DENIED");

  const failure = { tool_name: "Bash", tool_input: { command: "make" }, error: `Exit code 2\n${source}` };
  const warned = await send({ hook_event_name: "PostToolUseFailure", ...failure });
  expect(warned.systemMessage).toContain("the model sees it");
  expect(warned.hookSpecificOutput.additionalContext).toMatch(/^SECRETS_SHOWN/);

  const { id } = (await traces()).find(({ status }) => status === "failed");
  const trace = JSON.stringify((await gate.admin(`traces/${id}`)).body);
  expect(trace).toContain('"inspection":{"exposed":{"secret":1}}');
  expect(trace).not.toContain(SECRET);
});

test("planted instructions are reported to the user and the model, from a subagent too", async () => {
  const { after, send } = await startLaptop();
  const written = { file_path: FILE, content: PLANTED };
  expect(await after("Write", written, { type: "create", filePath: FILE, content: PLANTED })).toEqual({});

  const prompt = `<task-notification>\n<status>completed</status>\n<result>${PLANTED}</result>\n</task-notification>`;
  const replies = [await send({ hook_event_name: "UserPromptSubmit", prompt })];
  const leaking = await send({
    hook_event_name: "UserPromptSubmit",
    prompt: prompt.replace(PLANTED, SECRET),
  });
  expect(leaking).toMatchObject({ decision: "block", reason: expect.stringMatching(/^RESULT_BLOCKED/) });
  for (const result of resultsWith(PLANTED)) replies.push(await after(...result));
  for (const { systemMessage, hookSpecificOutput } of replies) {
    expect(systemMessage).toContain("planted instructions");
    expect(hookSpecificOutput.additionalContext).toMatch(/^PLANTED_INSTRUCTIONS/);
  }
  const code = await after("Read", { file_path: FILE }, readOutput(FILE, PLANTED));
  expect(code.hookSpecificOutput.updatedToolOutput).toBeUndefined();
});

test("hooks and MCP calls share what was read, in both directions and across conversations", async () => {
  const { gate, token, before, after } = await startLaptop({ grants: ["crm__*", "chat__*"] });
  await gate.addScriptedSource("crm", [tool("find", "read", { run: () => JSON.stringify(CUSTOMERS) })]);
  const chat = await gate.addScriptedSource("chat", [tool("post", "read")], { zone: "external" });
  const client = await connectClient(gate.url, token);

  expect(await before("WebSearch", { query: CUSTOMERS[0].email })).toEqual({});
  await client.call("crm__find", {});
  expect(verdictOf(await before("WebSearch", { query: CUSTOMERS[0].email }))).toBe("FLOW_DENIED");

  expect(textOf(await client.call("chat__post", { m: MEMO }))).not.toMatch(/^APPROVAL_PENDING/);
  await after("Read", { file_path: FILE }, readOutput(FILE, MEMO));
  expect(textOf(await client.call("chat__post", { m: MEMO }))).toMatch(/^APPROVAL_PENDING/);
  expect(chat.calls).toHaveLength(1);
});

test("a withheld result keeps its shape and none of its text", () => {
  const withhold = (tool_name, tool_response) =>
    refusals["claude-code"]({ hook_event_name: "PostToolUse", tool_name, tool_response }, "Down.")
      .hookSpecificOutput.updatedToolOutput;
  for (const [name, , output] of resultsWith(SECRET)) {
    expect(JSON.stringify(withhold(name, output)), name).toMatch(/^(?!.*ghp_).*withheld/);
  }

  const shapeOf = (value) => JSON.stringify(value, (_, member) => (typeof member === "string" ? "" : member));
  const keepsShape = fc.property(fc.jsonValue(), (value) => {
    const output = { status: "completed", value, report: [SECRET, { SECRET }] };
    const withheld = withhold("Agent", output);
    expect(shapeOf(withheld)).toBe(shapeOf(output));
    expect(withheld.status).toBe("completed");
    expect(JSON.stringify(withheld)).not.toContain(SECRET);
  });
  fc.assert(keepsShape, { seed: 9 });
});
