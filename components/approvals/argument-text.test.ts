import fc from "fast-check";
import { expect, test } from "vitest";
import { ExactNumber } from "@/lib/json/value";
import { describeType, splitIntoParts, summarize } from "./argument-text";

test("parts lose nothing, fit a page and split no character", () => {
  const run = fc.tuple(fc.constantFrom("a", "\n", "\r\n", "😀", "\u2028", "b\n"), fc.nat(9000));
  fc.assert(
    fc.property(fc.array(run, { maxLength: 4 }), (runs) => {
      const text = runs.map(([unit, times]) => unit.repeat(times)).join("");
      const parts = splitIntoParts(text);
      expect(parts.join("")).toBe(text);
      expect(parts.filter((part) => part.split("\n").length > 41 || [...part].length > 8040)).toEqual([]);
      expect(parts.filter((part) => /\p{Surrogate}/u.test(part))).toEqual([]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a string is told from the number that it spells", () => {
  const number = new ExactNumber("9007199254740993");
  expect([number, "12", null].map(describeType)).toEqual(["number", "string", "null"]);
  expect(summarize({ a: number, b: "12" })).toBe('a: 9007199254740993, b: "12"');
});

test("a summary marks what it leaves out", () => {
  expect(summarize({ path: `/${"folder/".repeat(20)}report.txt` })).toMatch(
    /^path: "\/folder.*….*report\.txt"$/,
  );
  expect(summarize({ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7 })).toMatch(/f: 6, …$/);
});
