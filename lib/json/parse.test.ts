import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isJsonError, parseJson } from "./parse";
import { readJson } from "./reader";
import { stringifyJson } from "./stringify";
import { ExactNumber, isExactNumber, isJsonObject } from "./value";

const BIG = "12345678901234567890";

function failureOf(text, options) {
  try {
    parseJson(text, options);
  } catch (error) {
    if (isJsonError(error)) return { reason: error.reason, message: error.message };
    throw error;
  }
}

describe("numbers", () => {
  it.each([
    "9007199254740993",
    "-9007199254740993",
    "1000000000000000000000",
    "0.10000000000000000001",
    "1e400",
    "-1E-400",
    "4.9e-324",
  ])("keeps %s as it was written", (literal) => {
    expect(parseJson(literal)).toEqual(new ExactNumber(literal));
    expect(stringifyJson(parseJson(`{"a":[${literal}]}`))).toBe(`{"a":[${literal}]}`);
  });

  it.each([
    "0",
    "-0",
    "19.99",
    "1.0",
    "1E3",
    "9007199254740992",
    "0.30000000000000004",
    "1.5000000000000000000",
  ])("reads %s as a double", (literal) => {
    expect(parseJson(literal)).toBe(Number(literal));
    expect(parseJson(`[${literal},${BIG}]`)[0]).toBe(Number(literal));
  });

  it("keeps every integer's digits", () => {
    const property = fc.property(fc.bigInt(), (integer) => {
      expect(stringifyJson(parseJson(`[${integer}]`))).toBe(`[${integer}]`);
    });
    fc.assert(property, { seed: 1 });
  });

  it("finds an exact number after any string", () => {
    const text = fc.string({
      unit: fc.constantFrom('"', "\\", "1", "[", "\n", "é"),
      maxLength: 900,
      size: "max",
    });
    const property = fc.property(text, (string) => {
      expect(parseJson(`[${JSON.stringify(string)},${BIG}]`)).toEqual([string, new ExactNumber(BIG)]);
    });
    fc.assert(property, { seed: 2 });
  });

  it("leaves digits inside strings alone", () => {
    const value = { text: `{"id":${BIG},"deep":${"[".repeat(100)}` };
    expect(parseJson(JSON.stringify(value))).toEqual(value);
  });

  it("refuses an exponent that cannot be counted exactly", () => {
    expect(failureOf(`1e${BIG}`).message).toContain("exponent is out of range");
  });

  it("takes no object for an exact number", () => {
    const lookalike = parseJson(`{"text":"1","Symbol(gatehouse.exactNumber)":true,"__proto__":${BIG}}`);
    expect([isExactNumber(lookalike), isJsonObject(lookalike)]).toEqual([false, true]);
    expect(isJsonObject(parseJson(BIG))).toBe(false);
    expect(() => new ExactNumber('1,"admin":true')).toThrow(TypeError);
  });

  it("recognises an exact number made by another copy of the module", async () => {
    const copy = await import("./value?copy");
    expect(copy.ExactNumber).not.toBe(ExactNumber);
    expect(stringifyJson([new copy.ExactNumber(BIG)])).toBe(`[${BIG}]`);
  });
});

describe("the slow path", () => {
  it("treats __proto__ and repeated keys as the native parser does", () => {
    const text = '{"a":1,"__proto__":{"admin":true},"b":2,"a":3}';
    const [value] = parseJson(`[${text},${BIG}]`);
    expect(value.admin).toBeUndefined();
    expect(Object.entries(value)).toEqual(Object.entries(JSON.parse(text)));
  });

  it("reads any document as the native parser does", () => {
    const property = fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.nat(2), (value, indent) => {
      const text = JSON.stringify(value, undefined, indent);
      expect(JSON.stringify(readJson(text), undefined, indent)).toBe(text);
    });
    fc.assert(property, { seed: 3 });
  });

  it("accepts exactly the texts that the native parser accepts", () => {
    const unit = fc.constantFrom(...'{}[]",:\\-+.eE01 \n\u00a0', "true", "null", '"a"', '"a":', BIG);
    const property = fc.property(fc.string({ unit, maxLength: 6 }), (text) => {
      if (failureOf(text)?.message.includes("exponent")) return;
      if (failureOf(text)) expect(() => JSON.parse(text)).toThrow();
      else expect(() => JSON.parse(text)).not.toThrow();
    });
    fc.assert(property, { seed: 4, numRuns: 5000 });
  });
});

describe("failures", () => {
  it.each([
    ['{"token": hunter2}', "Invalid JSON at position 10: expected a value"],
    ['{"hunter2" 1}', "Invalid JSON at position 11: expected a colon"],
    ['["hunter2', "Invalid JSON at position 1: the string is never closed"],
    ["[1,", "Invalid JSON at position 3: the text ends too early"],
    ["", "Invalid JSON at position 0: the text ends too early"],
  ])("names the position in %j and quotes nothing", (text, message) => {
    expect(failureOf(text)).toEqual({ reason: "syntax", message });
  });

  it("allows 64 levels by default", () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(failureOf(nested(64))).toBeUndefined();
    expect(failureOf(nested(65))).toEqual({
      reason: "depth",
      message: "JSON is nested deeper than 64 levels",
    });
    expect(failureOf(nested(65), { maxDepth: 65 })).toBeUndefined();
  });

  it("refuses a million levels, whatever the setting", () => {
    expect(failureOf(`[${BIG},${'{"a":'.repeat(1e6)}`, { maxDepth: Infinity }).reason).toBe("depth");
  });

  it("reads strings of millions of characters or escapes", () => {
    for (const string of ['"'.repeat(4e6), `"${"한".repeat(8e6)}`]) {
      expect(parseJson(JSON.stringify(string)) === string).toBe(true);
    }
  });
});
