import fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "./decide";
import { verdicts } from "./rule";

const evaluation = fc.record({
  rule: fc.record({
    name: fc.constantFrom("a", "b", "c"),
    verdict: fc.constantFrom(...verdicts),
    shadow: fc.boolean(),
  }),
  matched: fc.boolean(),
  failure: fc.constantFrom(undefined, undefined, undefined, { code: "error" }),
});

const situation = fc.record({
  agentStatus: fc.constant("active"),
  observing: fc.boolean(),
  grantedTool: fc.record({
    state: fc.constant("active"),
    effect: fc.constantFrom("read", "write", "destructive"),
  }),
  argumentsFitSchema: fc.constant(true),
  followsUnknown: fc.boolean(),
  evaluations: fc.array(evaluation, { maxLength: 3 }),
});

const holds = (property) => fc.assert(fc.property(situation, property), { seed: 3, numRuns: 2000 });
const looseness = (verdict) => verdicts.indexOf(verdict);

test("the order of rules, and shadow rules, never change a verdict", () =>
  holds((given) => {
    const evaluations = given.evaluations.filter(({ rule }) => !rule.shadow).reverse();
    expect(decide({ ...given, evaluations }).verdict).toBe(decide(given).verdict);
  }));

test("no verdict is looser than a rule in force that matched, and a failure denies", () =>
  holds((given) => {
    const { verdict } = decide(given);
    for (const { rule, matched, failure } of given.evaluations.filter(({ rule }) => !rule.shadow)) {
      if (failure) expect(verdict).toBe("deny");
      else if (matched) expect(looseness(verdict)).toBeLessThanOrEqual(looseness(rule.verdict));
    }
  }));

test("neither a rule nor observe mode repeats a change whose outcome is unknown", () =>
  holds((given) => {
    fc.pre(given.grantedTool.effect !== "read");
    expect(["deny", "hold"]).toContain(decide({ ...given, followsUnknown: true }).verdict);
  }));
