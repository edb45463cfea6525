import { expect, it } from "vitest";
import { faultsIn, passes } from "@/test/schemas";
import { compileSchema, declaredKeys } from "./compile";

const partial = { partial: true };
const broken = { $ref: "#/components/schemas/Missing" };
const withArgument = (schema, rest = {}) => ({
  type: "object",
  properties: { name: { type: "string" }, odd: schema },
  ...rest,
});

it("enforces the sound part of a schema, and names the faulty one", async () => {
  const schema = withArgument({ type: "array", items: broken });

  expect((await compileSchema(schema, partial)).gaps).toEqual([
    expect.stringContaining("#/properties/odd/items/$ref"),
  ]);
  expect(await faultsIn({ name: "a", odd: [] }, schema, partial)).toEqual([]);
  expect(await faultsIn({ name: 1 }, schema, partial)).toEqual(["/name"]);
  expect(await faultsIn({ extra: 1 }, schema, partial)).toEqual(["/extra"]);
  expect(await faultsIn({ odd: [{}] }, schema, partial)).toEqual(["/odd/0"]);
  expect([...declaredKeys(schema)]).toEqual(["name", "odd"]);
});

it.each([
  ["a malformed keyword", { type: { a: 1 } }],
  ["a list where a schema belongs", ["name"]],
  ["not", { not: broken }],
  ["if", { if: broken, else: true }],
  ["oneOf", { oneOf: [{ type: "string" }, broken] }],
  ["anyOf", { anyOf: [broken, { type: "string" }] }],
])("refuses a value that reaches a gap through %s", async (_, schema) => {
  expect(await passes({ odd: "x" }, withArgument(schema), partial)).toBe(false);
  expect(await passes({ name: "x" }, withArgument(schema), partial)).toBe(true);
});

it.each([
  ["at the root", withArgument(true, { required: "name" })],
  ["in a branch of the root", withArgument(true, { anyOf: [broken, true] })],
  ["in a required argument", withArgument(broken, { required: ["odd"] })],
  [
    "behind a required argument's reference",
    withArgument({ $ref: "#/$defs/a" }, { required: ["odd"], $defs: { a: broken } }),
  ],
  ["in every argument", { type: "object", properties: { a: broken, b: { type: "text" } } }],
])("still refuses a schema with a fault %s", async (_, schema) => {
  expect(await compileSchema(schema, partial)).toEqual({ ok: false, reason: expect.stringMatching(/^At #/) });
});
