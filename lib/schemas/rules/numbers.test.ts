import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { passes } from "@/test/schemas";

const judge = (value, schema) => passes(parseJson(value), parseJson(schema));

it.each([
  ['{"maximum":9007199254740992}', "9007199254740992", "9007199254740993"],
  ['{"minimum":-9007199254740993}', "-9007199254740993", "-9007199254740994"],
  ['{"maximum":500}', "499.99999999999999999", "500.00000000000000001"],
  ['{"exclusiveMinimum":0}', "1e-400", "-1e-400"],
  ['{"maximum":1e400}', "1e400", "1e401"],
  ['{"multipleOf":0.01}', "19.99", "19.991"],
  ['{"multipleOf":2}', "9007199254740994", "9007199254740993"],
  ['{"multipleOf":1024}', "1e999999999", "1e9"],
  ['{"type":"integer"}', "12345678901234567890.0", "1.00000000000000000001"],
  ['{"type":"object"}', "{}", "12345678901234567890"],
  ['{"const":9007199254740993}', "9007199254740993.0", "9007199254740992"],
  ['{"enum":[1e21]}', "1000000000000000000000", "1000000000000000000001"],
  ['{"uniqueItems":true}', "[9007199254740992,9007199254740993]", "[1e21,1000000000000000000000]"],
  ['{"format":"int32"}', "2147483647", "2147483648"],
  ['{"format":"int64"}', "9223372036854775807", "9223372036854775808"],
])("%s takes %s and refuses %s", async (schema, good, bad) => {
  expect([await judge(good, schema), await judge(bad, schema)]).toEqual([true, false]);
});

it("agrees with integer arithmetic at any scale", async () => {
  const numbers = [fc.bigInt(), fc.bigInt(-2n, 2n), fc.bigInt(1n, 40n), fc.integer({ min: -30, max: 30 })];
  const property = fc.asyncProperty(...numbers, async (value, gap, divisor, scale) => {
    const scaled = (integer) => `${integer}e${scale}`;
    expect(await judge(scaled(value), `{"maximum":${scaled(value + gap)}}`)).toBe(gap >= 0n);
    expect(await judge(scaled(value), `{"multipleOf":${scaled(divisor)}}`)).toBe(value % divisor === 0n);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
