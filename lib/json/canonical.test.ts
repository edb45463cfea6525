import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, it } from "vitest";
import { canonicalJson, digestJson } from "./canonical";
import { parseJson } from "./parse";
import { ExactNumber } from "./value";

it("never changes, because digests are stored", () => {
  const value = parseJson('{"é":"\\u0041\\n","b":[1.0,-0,123456789012345678901234567890],"9":{},"10":1E-7}');
  const text = '{"10":1e-7,"9":{},"b":[1,0,1.2345678901234567890123456789e+29],"é":"A\\n"}';
  expect(canonicalJson(value)).toBe(text);
  expect(digestJson(value)).toBe(createHash("sha256").update(text).digest("hex"));
});

it.each([
  ["1e21", "1000000000000000000000"],
  ["9007199254740993", "9007199254740993.00"],
  ["0.10000000000000000001", "10000000000000000001e-20"],
  ['{"a":1,"__proto__":2}', '{"__proto__":2,"a":1}'],
])("gives %s and %s one digest", (a, b) => {
  expect(digestJson(parseJson(a))).toBe(digestJson(parseJson(b)));
});

it.each([
  ["9007199254740992", "9007199254740993"],
  ["9007199254740993", '"9007199254740993"'],
  ['"\\ud800"', '"\\ud801"'],
  ["{}", '{"__proto__":{}}'],
])("tells %s from %s", (a, b) => {
  expect(digestJson(parseJson(a))).not.toBe(digestJson(parseJson(b)));
});

it("spells a value the same way whether it is held as a double or exactly", () => {
  const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (double) => {
    expect(canonicalJson(new ExactNumber(double.toExponential()))).toBe(canonicalJson(double));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
