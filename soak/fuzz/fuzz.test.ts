import { expect, test } from "vitest";
import { findFaults } from "./fuzz";
import { faultOf } from "./target";
import { targets } from "./targets/all";

const rounds = { seed: 1, numRuns: 60 };

test.each(targets)("$name reads its samples, and reads or refuses their mutations", async (target) => {
  for (const sample of target.samples) await target.read(sample);
  expect([...(await findFaults(target, rounds))]).toEqual([]);
});

test("a reader that trusts the shape of its input is found out", async () => {
  const read = (input) => JSON.parse(input).names.map((name) => name.trim());
  const faults = await findFaults(
    { name: "trusting", samples: ['{"names":["a"]}'], tokens: ["b"], read },
    rounds,
  );
  expect([...faults.keys()].join()).toContain("TypeError");
});

const object = { toString: 1 };
const report = "<task-notification><result>Done</result>";

test.each([
  ["messages-request", JSON.stringify({ system: object, messages: [{ role: "user", content: "Hi" }] })],
  [
    "hook-claude-code",
    JSON.stringify({ hook_event_name: "UserPromptSubmit", tool_name: object, prompt: report }),
  ],
  [
    "hook-gemini",
    JSON.stringify({ hook_event_name: "BeforeTool", tool_name: "web_fetch", tool_input: { prompt: object } }),
  ],
  ["settings", `{"a":${"[".repeat(50_000)}`],
])("%s reads or refuses an input that once made it throw", async (name, input) => {
  expect(
    await faultOf(
      targets.find((target) => target.name === name),
      input,
    ),
  ).toBeUndefined();
});
