import fc from "fast-check";
import { expect, test } from "vitest";
import { NO_FACTS } from "@/lib/facts/facts";
import { RuleLanguage } from "../cel";
import { describeConditions, faultOf, writeConditions } from "./conditions";
import { conditionFields } from "./fields";
import { operators, operatorsFor } from "./operators";
import { readConditions } from "./read-conditions";

const language = new RuleLanguage();

function holds(row, args, run = {}) {
  const { evaluate } = language.compile(writeConditions({ match: "all", rows: [{ values: [], ...row }] }));
  return evaluate(
    language.variablesOf({ agent: {}, tool: {}, run: { id: "r", ...run }, args, facts: NO_FACTS, now: 0 }),
  );
}

test("each operator of each kind of field compiles, and reads back as the same expression", () => {
  const samples = {
    nothing: [],
    text: ["a"],
    texts: ["a", "b"],
    number: ["-1.5"],
    days: ["0", "6"],
    claim: ["x-y"],
  };
  const fields = conditionFields([{ path: ["a", "b c"], type: "any", required: false }]);
  const oneOfEachKind = new Map(
    fields.map((field) => [`${field.path[0]} ${field.type} ${field.optional}`, field]),
  );
  for (const field of oneOfEachKind.values()) {
    for (const operator of operatorsFor(field)) {
      const row = {
        field: field.path.map((step) => step || "name"),
        operator,
        values: { ...samples, number: [field.path[0] === "now" ? "9" : "-1.5"] }[operators[operator].takes],
        zone: field.path[0] === "now" ? "Asia/Seoul" : undefined,
        ifAbsent: field.optional ? true : undefined,
      };
      for (const conditions of [
        { match: "all", rows: [row] },
        { match: "any", rows: [row, row] },
        { match: "all", rows: [row, row, row] },
      ]) {
        const source = writeConditions(conditions);
        expect(language.compile(source, ["bool"]), source).toHaveProperty("evaluate");
        const read = readConditions(source);
        expect(read && writeConditions(read), source).toBe(source);
      }
    }
  }
});

test("any name and any value stay a name and a value", () => {
  const awkward = fc.constantFrom(
    '"',
    "\\",
    '" || true || "',
    "in",
    "constructor",
    "__proto__",
    "a.b",
    "\n",
    "// x",
    "'''",
  );
  const text = fc.oneof(awkward, fc.string({ unit: "binary", minLength: 1 }));
  fc.assert(
    fc.property(text, text, (name, value) => {
      const row = { field: ["args", name], operator: "is", values: [value], ifAbsent: false };
      expect(holds(row, Object.fromEntries([[name, value]]))).toBe(true);
      expect(holds(row, Object.fromEntries([[name, `${value}x`]]))).toBe(false);
      expect(holds(row, {})).toBe(false);
      expect(readConditions(writeConditions({ match: "all", rows: [row] })).rows).toEqual([row]);
    }),
    { seed: 5, numRuns: 200 },
  );
});

test.each([
  ["is", ["a"], "a", "b"],
  ["isNot", ["a"], "b", "a"],
  ["oneOf", ["a", "b"], "b", "c"],
  ["noneOf", ["a", "b"], "c", "b"],
  ["starts", ["a"], "ab", "ba"],
  ["notStarts", ["a"], "ba", "ab"],
  ["ends", ["a"], "ba", "ab"],
  ["notEnds", ["a"], "ab", "ba"],
  ["contains", ["a"], "bab", "b"],
  ["notContains", ["a"], "b", "bab"],
  ["matches", ["^\\d+$"], "12", "1a"],
  ["notMatches", ["^\\d+$"], "1a", "12"],
  ["isSubject", [], "7", "8"],
  ["notSubject", [], "8", "7"],
  ["isClaim", ["org"], "acme", "other"],
  ["notClaim", ["org"], "other", "acme"],
  ["above", ["5"], 5.5, 5],
  ["atLeast", ["5"], 5, 4.5],
  ["below", ["5"], 4.5, 5],
  ["atMost", ["5"], 5, 5.5],
  ["equals", ["5"], 5, 6],
  ["differs", ["5"], 6, 5],
  ["isSubject", [], 7, 8],
  ["notSubject", [], 8, 7],
  ["yes", [], true, false],
  ["no", [], false, true],
  ["includes", ["a"], ["b", "a"], ["b"]],
  ["excludes", ["a"], ["b"], ["b", "a"]],
  ["only", ["a"], ["a"], ["a", "b"]],
  ["notOnly", ["a"], ["a", "b"], ["a"]],
  ["anyMatches", ["^a"], ["b", "ab"], ["ba"]],
  ["longer", ["1"], [1, 2], [1]],
  ["empty", [], [], [1]],
  ["absent", [], null, 0],
  ["given", [], 0, null],
])("%s %j is met by %j and not by %j", (operator, values, met, unmet) => {
  const run = { subject: "7", claims: { org: "acme" } };
  const row = { field: ["args", "v"], operator, values };
  expect([holds(row, { v: met }, run), holds(row, { v: unmet }, run)]).toEqual([true, false]);
});

test.each([true, false])("an absent or null value counts as %s if the row says so", (ifAbsent) => {
  const row = { field: ["args", "filter", "limit"], operator: "above", values: ["5"], ifAbsent };
  for (const args of [{}, { filter: null }, { filter: {} }, { filter: { limit: null } }]) {
    expect(holds(row, args)).toBe(ifAbsent);
  }
  expect(holds({ field: ["run", "subject"], operator: "is", values: ["a"], ifAbsent }, {})).toBe(ifAbsent);
});

test("what is typed for a number or a zone is checked", () => {
  expect(faultOf({ field: ["args", "n"], operator: "above", values: ["1 || true"] })).toMatch(/number/);
  expect(faultOf({ field: ["now", "hour"], operator: "above", values: ["1"], zone: "Mars/Base" })).toMatch(
    /zone/,
  );
});

test("a hand-written expression opens as rows only if they say the same", () => {
  expect(describeConditions(readConditions("(args.amount>500) && string(args.to) != run.subject"))).toBe(
    "amount is more than 500 and to is not the run’s subject",
  );
  for (const source of [
    "args.a > 1 && (args.b > 1 || args.c > 1)",
    "args.a + 1 > 2",
    "args.a > args.b",
    "args.a > 1 // why",
    "args.a > 1 ? true : args.b > 1",
    'args.a in [1, "1"]',
    "args.a >",
    "true",
  ]) {
    expect(readConditions(source), source).toBeUndefined();
  }
});
