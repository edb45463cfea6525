import { expect, test } from "vitest";
import { SECOND } from "@/lib/core/clock";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { answered, failed, openSource, unrulyProgram } from "@/test/upstreams/harness";

const MIB = 1024 * 1024;
const open = (limits = {}) => openSource({ command: unrulyProgram }, { limits });

test("large integers and long decimals survive both ways", async () => {
  const { call } = await open();
  const numbers = '{"id":9007199254740993,"sum":0.12345678901234567890123}';
  const { result } = await call("echo", parseJson(numbers));
  expect(stringifyJson(result.structuredContent.params.arguments)).toBe(numbers);
});

test("noise on stdout and a flood on stderr do no harm", async () => {
  expect(await (await open()).call("noisy")).toEqual(answered("heard"));
});

test("a result just under the limit arrives, and one over it fails alone", async () => {
  const { call, heard } = await open();
  const bystander = call("park");
  expect((await call("large", { length: 16 * MIB - 100 })).result.content[0].text).toHaveLength(
    16 * MIB - 100,
  );
  expect(await call("large", { length: 16 * MIB })).toMatchObject(failed("lost", "RESULT_TOO_LARGE"));
  await call("release");
  expect(await bystander).toEqual(answered("released"));
  expect(heard.endings).toEqual([]);
});

test.each([
  ['{$ENVELOPE,"result":{"content":[],"score":NaN}}', "not valid JSON"],
  [`{"result":{"content":${"[".repeat(64)}${"]".repeat(64)}},$ENVELOPE}`, "jsonDepth limit of 64"],
  ['{$ENVELOPE,"result":"secret"}', "neither a result nor"],
  ['{$ENVELOPE,"error":"secret"}', "neither a result nor"],
  ['{$ENVELOPE,"result":{"content":"secret"}}', "not a result of tools/call"],
])("nonsense fails its call at once: %s", async (line, cause) => {
  const delivery = await (await open()).call("raw", { line });
  expect(delivery).toEqual(failed("lost", "SOURCE_MISBEHAVED", expect.stringContaining(cause)));
  expect(delivery.fault.message).not.toContain("secret");
});

test("a source's own error is kept whole, in a batch or after a BOM too", async () => {
  const { call } = await open();
  const error = { code: -32042, message: "Sign in first", data: { steps: [1] } };
  const line = `{$ENVELOPE,"error":${JSON.stringify(error)}}`;
  for (const variant of [line, `[${line}]`, `\uFEFF${line}\r`]) {
    expect(await call("raw", { line: variant })).toEqual({ kind: "refused", error });
  }
});

test("an exit is reported once, before the calls that it loses, and later calls are not sent", async () => {
  const { call, heard } = await open();
  const fault = { code: "SOURCE_UNAVAILABLE", message: "The source's program exited with code 3." };
  const parked = call("park").then((delivery) => ({ delivery, endings: [...heard.endings] }));

  expect(await call("exit", { code: 3, answerFirst: true })).toEqual(answered("goodbye"));
  expect(await parked).toEqual({ delivery: { kind: "lost", fault }, endings: [fault] });
  expect(await call("echo")).toEqual({ kind: "not_sent", fault });
  expect(heard.endings).toHaveLength(1);
});

test("a call to a child that has closed its input is not sent", async () => {
  const { call, heard } = await open();
  await call("deafen", { closeInput: true });
  expect(await call("echo")).toMatchObject(failed("not_sent", "SOURCE_UNAVAILABLE"));
  expect(heard.endings).toHaveLength(1);
});

test("what waits for a child that does not read is bounded, and known to be unsent", async () => {
  const { call, clock } = await open();
  await call("deafen");
  const payload = { text: "x".repeat(4 * MIB) };
  const stuck = call("echo", payload);
  await new Promise(setImmediate);

  const queued = Array.from({ length: 16 }, () => call("echo", payload));
  expect(await call("echo")).toMatchObject(failed("not_sent", "SOURCE_UNAVAILABLE"));
  clock.advance(60 * SECOND);
  expect(await stuck).toMatchObject(failed("lost", "SOURCE_TIMEOUT"));
  expect(await Promise.all(queued)).toMatchObject(queued.map(() => failed("not_sent", "SOURCE_TIMEOUT")));
});

test.each([
  [{ command: ["no-such-program", "--key=secret"] }, /^Command not found: no-such-program\. Install/],
  [{ command: ["node server.js --key=secret"] }, /^Command not found\. Give the program/],
  [{ command: ["./package.json"] }, "package.json is not executable"],
  [{ command: ["sh"], cwd: "/no/such/folder" }, "working directory (cwd) does not exist"],
  [{ command: ["sh", "-c", "echo secret >&2; exit 2"] }, /^The source's program exited with code 2\.$/],
  [{ command: ["sh", "-c", "kill -KILL $$"] }, "ended by SIGKILL"],
])("%j fails to connect, saying why", async (settings, cause) => {
  await expect(openSource(settings)).rejects.toThrow(cause);
});
