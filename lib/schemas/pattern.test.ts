import fc from "fast-check";
import { expect, it } from "vitest";
import { passes, validatorFor } from "@/test/schemas";
import { compileAutomaton } from "./automaton";
import { Evaluation } from "./evaluation";
import { compilePattern } from "./pattern";

it.each([
  ["^(?!\\.)(?!.*\\.\\.)[\\w.]+@\\w+$", "a.b@c", "a..b@c"],
  ["^(?=.*\\d)(?=.*[A-Z]).{8,}$", "Abcdefg1", "abcdefg1"],
  ["^[a-z-]+(?<!-)$", "a-b", "a-"],
  ["^.{1,5000}$", "a".repeat(5000), "a".repeat(5001)],
  ["^\\p{Script=Hangul}+$", "한글", "abc"],
  ["^(?!x)\\p{L}\\-\\_$", "é-_", "1-_"],
  ["^[\\w-.]+$", "a-b.c", "a b"],
  ["^.$", "😀", "\r"],
  ["^a$", "a", "a\n"],
  ["(?i)^abc$", "ABC", "abd"],
  ["\\A(?P<word>\\w+)\\Z", "abc", "a c"],
])("matches %s", async (pattern, good, bad) => {
  expect([await passes(good, { pattern }), await passes(bad, { pattern })]).toEqual([true, false]);
});

it.each(["^(a+)+$", "^(?=(a+)+$)", "(?<=^(a|aa)*)b"])("never backtracks on %s", async (pattern) => {
  expect(await passes(`${"a".repeat(50_000)}!`, { pattern })).toBe(false);
});

it("refuses text that is too costly to match, even under not", async () => {
  const validate = await validatorFor({ not: { pattern: "a{4000}b" } });
  expect(validate("a".repeat(100))).toEqual([]);
  expect(validate("a".repeat(100_000))).toMatchObject([{ path: "", rule: "limit" }]);
});

it("agrees with the native engine", () => {
  const { source } = fc.letrec((tie) => ({
    source: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("a", "b", ".", "[^a]", "\\s", "\\w", "^", "$", "\\b", "\\B", ""),
      fc.tuple(tie("source"), fc.constantFrom("", "", "|"), tie("source")).map((parts) => parts.join("")),
      fc
        .tuple(tie("source"), fc.constantFrom("*", "+", "?", "{2}", "{1,3}?"))
        .map(([body, repeat]) => `(${body})${repeat}`),
      fc
        .tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("source"))
        .map(([kind, body]) => `(?${kind}${body})`),
    ),
  }));
  const texts = fc.array(fc.string({ unit: fc.constantFrom(..."aab é\n"), maxLength: 6 }), { minLength: 5 });

  const property = fc.property(source, texts, (pattern, samples) => {
    const native = new RegExp(pattern, "u");
    for (const matches of [compilePattern(pattern), compileAutomaton(native)]) {
      expect(samples.map((text) => matches(text, new Evaluation()))).toEqual(
        samples.map((text) => native.test(text)),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
