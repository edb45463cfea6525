import fc from "fast-check";
import { expect, it } from "vitest";
import { stringifyJson } from "./stringify";
import { ExactNumber } from "./value";

it("lays out a document with an exact number as the native writer would", () => {
  const anything = fc.anything({ withDate: true, withNullPrototype: true, stringUnit: "binary" });
  const property = fc.property(anything, fc.nat(4), (value, indent) => {
    const native = JSON.stringify([7, value], undefined, indent);
    expect(stringifyJson([new ExactNumber("7"), value], indent)).toBe(native);
    expect(stringifyJson([7, value], indent)).toBe(native);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("writes bigints, and exact numbers that a toJSON returns", () => {
  expect(stringifyJson({ id: 2n ** 64n })).toBe('{"id":18446744073709551616}');
  expect(stringifyJson([{ toJSON: () => ({ id: new ExactNumber("1e400") }) }])).toBe('[{"id":1e400}]');
});

it("always returns a document", () => {
  expect(stringifyJson(undefined)).toBe("null");
});
