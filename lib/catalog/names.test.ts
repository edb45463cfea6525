import fc from "fast-check";
import { expect, test } from "vitest";
import { startGate } from "@/test/gate";
import { startScene } from "@/test/scene";
import { tool } from "@/test/tools";
import { exposedNameFor } from "./names";

const namesOf = async (gate) =>
  Object.fromEntries((await gate.admin("tools")).body.items.map(({ ownName, name }) => [ownName, name]));

test("long names that differ only at the end stay distinct, and keep their names when a third is added", async () => {
  const [first, second, third] = ["a", "b", "c"].map((end) => tool("x".repeat(69) + end, "read"));
  const { gate, upstream, token } = await startScene([first, second]);
  const before = await namesOf(gate);

  upstream.setTools([third, second, first]);
  await gate.context.sources.checkNow(upstream.id);

  const after = await namesOf(gate);
  expect(after).toMatchObject(before);
  expect(new Set(Object.values(after)).size).toBe(3);
  await gate.call(token, after[second.definition.name]);
  expect(upstream.calls).toMatchObject([{ name: second.definition.name }]);
});

test("tools are listed in their source's order", async () => {
  const names = [..."qwertyuiop"];
  const { gate, token } = await startScene(names.map((name) => tool(name, "read")));

  const { tools } = (await gate.request("/api/v1/tools", { token })).body;

  expect(tools.slice(0, -3).map(({ name }) => name)).toEqual(names.map((name) => `app__${name}`));
});

test("any set of names gives distinct names that every client accepts", () => {
  const name = fc.string({
    unit: fc.constantFrom("a", "_", ".", "/", "홍", "x".repeat(20)),
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 60, size: "max" }), (names) => {
      const taken = new Set();
      for (const own of names) taken.add(exposedNameFor("my-source", own, (exposed) => taken.has(exposed)));

      expect(taken.size).toBe(names.length);
      for (const exposed of taken) expect(exposed).toMatch(/^(?=.{1,48}$)my-source__[\w-]+$/);
    }),
    { seed: 48 },
  );
});

test("a source without a prefix takes no name that another has, and passes for no other source", async () => {
  const gate = await startGate();
  const bare = { prefixed: false };
  const one = await gate.addScriptedSource("one", [tool("get", "read")], bare);
  const two = await gate.addScriptedSource(
    "two",
    ["get", "own", "one__put"].map((name) => tool(name, "read")),
    bare,
  );
  const everything = await gate.addAgent("everything", ["*"]);
  const onlyOne = await gate.addAgent("only-one", ["one__*"]);

  const { tools } = (await gate.request("/api/v1/tools", { token: everything.token })).body;

  expect(tools.map(({ name }) => name).sort()).toEqual([
    "gatehouse__request_tool",
    "gatehouse__wait",
    "gatehouse__withdraw",
    "get",
    "own",
    "two__get",
    "two__one__put",
  ]);
  expect((await gate.call(onlyOne.token, "get")).status).toBe("done");
  for (const name of ["own", "one__put"])
    expect((await gate.call(onlyOne.token, name)).code).toBe("TOOL_NOT_GRANTED");
  expect([one.calls.length, two.calls.length]).toEqual([1, 0]);
});
