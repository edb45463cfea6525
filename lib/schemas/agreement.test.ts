import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, it } from "vitest";
import { faultsIn, validatorFor } from "@/test/schemas";

const key = fc.constantFrom("a", "b", "c");
const small = fc.nat(2);
const byKey = (arbitrary) => fc.dictionary(key, arbitrary, { noNullPrototype: true });

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 1, 1.5, 2, "", "a", "ab", "😀"),
    fc.array(tie("value"), { maxLength: 3 }),
    byKey(tie("value")),
  ),
}));

const assertions = {
  type: fc.subarray(["object", "array", "string", "integer", "number", "null"], { minLength: 1 }),
  enum: fc.array(value, { minLength: 1 }),
  required: fc.uniqueArray(key),
  dependentRequired: byKey(fc.uniqueArray(key)),
  minimum: small,
  exclusiveMaximum: small,
  maxLength: small,
  minItems: small,
  maxProperties: small,
  pattern: fc.constant("^a"),
  uniqueItems: fc.boolean(),
};

const someOf = (keywords) =>
  fc
    .array(fc.oneof(...keywords.map((keyword) => fc.record(keyword))), { maxLength: 3 })
    .map((parts) => Object.assign({}, ...parts));
const eachAlone = (keywords) => Object.entries(keywords).map(([name, arbitrary]) => ({ [name]: arbitrary }));

const { schema } = fc.letrec((tie) => {
  const one = tie("schema");
  const many = fc.array(one, { minLength: 1, maxLength: 2 });
  const applicators = {
    properties: byKey(one),
    patternProperties: fc.record({ "a|b": one }),
    additionalProperties: one,
    dependentSchemas: byKey(one),
    propertyNames: one,
    items: one,
    prefixItems: many,
    allOf: many,
    anyOf: many,
    oneOf: many,
    not: one,
  };
  // biome-ignore lint/suspicious/noThenProperty: it is a JSON Schema keyword
  const condition = { if: one, then: one, else: one };
  const leaf = someOf(eachAlone(assertions));
  const branch = someOf([...eachAlone(applicators), condition]);
  return { schema: fc.oneof({ maxDepth: 3 }, leaf, { arbitrary: branch, weight: 3 }) };
});

const values = fc.array(value, { minLength: 10 });

it("agrees with ajv on generated schemas, and closing only ever refuses more", async () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true });
  // ajv can crash while it tracks evaluated keys, which these schemas do not need.
  ajv.opts.unevaluated = false;
  const property = fc.asyncProperty(schema, values, async (schema, values) => {
    const reference = ajv.compile(schema);
    const open = await validatorFor(schema, { closedKeys: false });
    const closed = await validatorFor(schema);
    for (const value of values) {
      expect(open(value).length === 0).toBe(reference(value));
      expect(closed(value)).toEqual(expect.arrayContaining(open(value)));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

// ajv gets some of these keywords wrong, so they have cases of their own.
it.each([
  [{ anyOf: [{ properties: { a: { const: 1 } } }, true], unevaluatedProperties: false }, { a: 1 }, []],
  [{ anyOf: [{ properties: { a: { const: 1 } } }, true], unevaluatedProperties: false }, { a: 2 }, ["/a"]],
  [{ allOf: [{ unevaluatedProperties: true }], unevaluatedProperties: false }, { a: 1 }, []],
  [{ if: { prefixItems: [true] }, unevaluatedItems: false }, [1, 2], ["/1"]],
  [{ contains: { type: "string" }, unevaluatedItems: false }, ["a", 1, "b"], ["/1"]],
  [{ contains: { const: 1 }, minContains: 2, maxContains: 2 }, [1, 0, 1], []],
  [{ contains: { const: 1 }, maxContains: 1 }, [1, 1], [""]],
])("%j finds in %j the faults %j", async (schema, value, faults) => {
  expect(await faultsIn(value, schema, { closedKeys: false })).toEqual(faults);
});
