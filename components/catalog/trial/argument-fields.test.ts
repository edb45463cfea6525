import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { fieldsOf, fromFields, toFields } from "./argument-fields";

const properties = { id: { type: "integer" }, zip: { type: "string" }, rush: { type: "boolean" }, any: {} };
const fields = fieldsOf(JSON.stringify({ properties }));

it("keeps numbers exact and texts as texts, and leaves blanks out", () => {
  const typed = new Map(Object.entries({ id: "9007199254740993", zip: "01234", rush: "" }));
  expect(stringifyJson(fromFields(fields, typed).value)).toBe('{"id":9007199254740993,"zip":"01234"}');
});

it("names the fields that it cannot read", () => {
  const typed = new Map(Object.entries({ id: "1,000", any: "word" }));
  expect([...fromFields(fields, typed).faults.keys()]).toEqual(["id", "any"]);
});

it("takes JSON into the form only when nothing would change", () => {
  const value = fc.oneof(fc.integer(), fc.string(), fc.boolean(), fc.jsonValue({ maxDepth: 1 }));
  const key = fc.constantFrom(...Object.keys(properties), "other");
  let taken = 0;
  fc.assert(
    fc.property(fc.dictionary(key, value, { maxKeys: 2 }), (given) => {
      const args = parseJson(JSON.stringify(given));
      const typed = toFields(fields, args);
      if (typed?.size) taken++;
      if (typed) expect(fromFields(fields, typed).value).toEqual(args);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(taken).toBeGreaterThan(10);
});
