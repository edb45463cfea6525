import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { allows, completeConstraints, firstOutside } from "./constraints";

test.each([
  [{ is: "equal", value: { a: 1, b: 2 } }, [{ b: 2, a: 1 }], [{ a: 1 }, undefined]],
  [{ is: "one_of", values: ["a", 1] }, ["a", 1], ["1", null, undefined]],
  [{ is: "range", min: 0, max: 500 }, [0, 500], [-1, "5", parseJson("500.00000000000000001"), undefined]],
  [
    { is: "path", prefix: "tmp" },
    ["tmp/a", "tmp/a/b.txt"],
    ["tmp", "tmp/", "tmp/./", "tmp2/a", "tmp/../a", "tmp/..\\a"],
  ],
  [
    { is: "text", prefix: "https://a.example/v1/" },
    ["https://a.example/v1/x"],
    ["https://a.example/v1/%2e%2E/x", "https://a.example/v1/.\t./x", "https://a.example/v1/.%252e/x", 1],
  ],
  [{ is: "any" }, [null, {}, undefined], []],
])("%j", (constraint, inside, outside) => {
  expect([...inside, ...outside].filter((value) => allows(constraint, value))).toEqual(inside);
});

test("an argument that is not listed cannot be changed, added or dropped", () => {
  const constraints = completeConstraints({ id: { is: "any" } }, { id: 1, dryRun: true });
  const calls = [
    { id: 2, dryRun: true },
    { id: 2, dryRun: false },
    { id: 2 },
    { dryRun: true, constructor: 1 },
  ];
  expect(calls.map((args) => firstOutside(constraints, args))).toEqual([
    undefined,
    "dryRun",
    "dryRun",
    "constructor",
  ]);
});

test("no path that a prefix allows resolves outside its folder", () => {
  const path = fc.array(fc.constantFrom("a", ".", "..", "/", "/", "%2e"), { maxLength: 8 });
  fc.assert(
    fc.property(path, (parts) => {
      const value = `tmp/${parts.join("")}`;
      if (allows({ is: "path", prefix: "tmp" }, value)) expect(posix.normalize(value)).toMatch(/^tmp\/[^/]/);
    }),
    { seed: 7, numRuns: 2000 },
  );
});
