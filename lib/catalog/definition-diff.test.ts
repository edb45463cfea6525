import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { diffDefinitions } from "./definition-diff";

const textOf = (parts, ...changes) =>
  parts.flatMap(({ change, text }) => (changes.includes(change) ? text : [])).join("");

it("ignores key order, and tells apart numbers that a double would not", () => {
  const before = parseJson('{"annotations":{"a":1,"b":2},"inputSchema":{"maximum":9007199254740992}}');
  const after = parseJson('{"inputSchema":{"maximum":9007199254740993},"annotations":{"b":2,"a":1}}');
  const [{ field, parts }, ...others] = diffDefinitions(before, after);

  expect([field, others]).toEqual(["inputSchema", []]);
  expect(textOf(parts, "added")).toContain("9007199254740993");
});

it("leaves out only what did not change", () => {
  const list = Array.from({ length: 40 }, (_, index) => index);
  const [{ parts }] = diffDefinitions({ icons: list }, { icons: [...list, "new"] });
  expect(textOf(parts, "left out")).toMatch(/^\d+ unchanged lines$/);
  expect(textOf(parts, "added")).toContain('"new"');
});

it("shows both texts whole when they are too different to compare", () => {
  const [before, after] = ["a ".repeat(2000), "b\n".repeat(2000)];
  expect(diffDefinitions({ description: before }, { description: after })[0].parts).toEqual([
    { change: "removed", text: before },
    { change: "added", text: after },
  ]);
});

it("loses no character of either description", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "b", " ", "\n", "\r", "\u200b", "\u{E0041}"),
    minLength: 1,
  });
  fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      const [{ parts }] = diffDefinitions({ description: before }, { description: after });
      expect([textOf(parts, "kept", "removed"), textOf(parts, "kept", "added")]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});
