import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { expect, test } from "vitest";
import { records } from "@/test/masking";
import { loosenSchema } from "./output-schema";
import { maskValue } from "./result";

const fits = (schema, value) => new AjvJsonSchemaValidator().getValidator(schema)(value).valid;

test("a masked result fits the loosened schema, which still checks types and required members", () => {
  const schema = {
    type: "object",
    required: ["dob"],
    properties: {
      dob: { type: "string", format: "date" },
      phone: { type: "integer", minimum: 1_000_000 },
      surname: { oneOf: [{ const: "Zorp" }, { const: "Quux" }] },
      emails: { type: "array", uniqueItems: true, items: { type: "string", pattern: "^\\w+@" } },
      format: { type: "integer", minimum: 1 },
    },
  };
  const value = {
    dob: "1985-03-15",
    phone: 1098761234,
    surname: "Zorp",
    emails: ["zed@a.io", "zoe@a.io"],
    format: 1,
  };
  const masked = maskValue(value, records).result;
  const loose = loosenSchema(schema);

  expect([fits(schema, value), fits(schema, masked), fits(loose, masked)]).toEqual([true, false, true]);
  for (const wrong of [{}, { dob: 1 }, { dob: "", format: 0 }]) expect(fits(loose, wrong)).toBe(false);
});
