import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { normalisePath, pathFacts } from "./read";

test("a normalised path leads where the original does, and is not changed again", () => {
  const path = fc
    .array(fc.constantFrom("", ".", "..", "a", "b.txt"), { maxLength: 7 })
    .map((parts) => parts.join("/"));
  fc.assert(
    fc.property(path, (text) => {
      const normalised = normalisePath(text);
      expect(posix.resolve("/1/2/3/4/5/6/7/8", normalised)).toBe(posix.resolve("/1/2/3/4/5/6/7/8", text));
      expect(normalisePath(normalised)).toBe(normalised);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test.each([
  [
    "docs/../../secret/Key.PEM",
    { paths: ["../secret/Key.PEM"], extensions: [".pem"], climbs: true, absolute: false },
  ],
  ["/srv/app/./../../etc//passwd", { paths: ["/etc/passwd"], names: ["passwd"], absolute: true }],
  ["docs\\..\\.env", { paths: [".env"], names: [".env"], climbs: false }],
  ["~/../other/.ssh/", { paths: ["~/../other/.ssh"], climbs: true, absolute: true }],
])("%s", (text, facts) => {
  expect(pathFacts([text])).toMatchObject(facts);
});

test("a million accents neither stall nor keep another name from being normalised", () => {
  expect(pathFacts([`a${"\u0301\u0316".repeat(500_000)}/../e\u0301`]).paths).toEqual(["\u00e9"]);
});
