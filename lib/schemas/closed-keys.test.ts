import { describe, expect, it } from "vitest";
import { faultsIn, passes } from "@/test/schemas";
import { declaredKeys } from "./declared-keys";

const lists = (...names) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, {}])),
});
const holding = (inner) => ({ type: "object", properties: { inner } });

describe.each([
  ["properties", lists("a", "b")],
  ["required", { ...lists("a"), required: ["b"] }],
  ["patternProperties", { ...lists("a"), patternProperties: { "^b$": {} } }],
  ["allOf", { allOf: [lists("a"), lists("b")] }],
  ["anyOf", { anyOf: [lists("a"), lists("b"), { type: "null" }] }],
  ["a branch that only requires", { anyOf: [{ ...lists("a"), required: ["z"] }, { required: ["b"] }] }],
  ["oneOf", { oneOf: [lists("a"), { ...lists("b"), required: ["z"] }] }],
  ["if and else", { if: lists("a"), else: lists("b") }],
  ["dependentSchemas", { dependentSchemas: { a: lists("b") } }],
  ["dependentRequired", { ...lists("a"), dependentRequired: { a: ["b"] } }],
  ["$ref", { $id: "part", ...lists("a"), $ref: "#/$defs/b", $defs: { b: lists("b") } }],
])("keys declared by %s", (_, schema) => {
  it("pass, and others do not", async () => {
    expect(await faultsIn({ a: 1, b: 1 }, schema)).toEqual([]);
    expect(await faultsIn({ a: 1, b: 1, reasoning: "" }, schema)).toEqual(["/reasoning"]);
    expect(await faultsIn({ a: 1, b: 1, reasoning: "" }, schema, { closedKeys: false })).toEqual([]);
  });

  it("are closed at any depth", async () => {
    const value = {
      inner: [
        { a: 1, b: 1 },
        { a: 1, b: 1, reasoning: "" },
      ],
    };
    expect(await faultsIn(value, holding({ items: schema }))).toEqual(["/inner/1/reasoning"]);
  });
});

it.each([
  true,
  { type: "object" },
  { type: "object", properties: {} },
  { type: "object", required: ["a"] },
  { ...lists("a"), additionalProperties: true },
  { ...lists("a"), additionalProperties: { type: "number" } },
  { ...lists("a"), unevaluatedProperties: true },
  { anyOf: [lists("a"), { type: "object" }] },
])("leaves %j open", async (schema) => {
  expect(await passes({ a: 1, other: 1 }, schema)).toBe(true);
  expect(await passes({ inner: { a: 1, other: 1 } }, holding(schema))).toBe(true);
});

it("closes the values of a map, and an object inside an open one", async () => {
  expect(await faultsIn({ any: { a: 1, b: 1 } }, { additionalProperties: lists("a") })).toEqual(["/any/b"]);
  const open = { ...holding(lists("a")), additionalProperties: true };
  expect(await faultsIn({ inner: { b: 1 }, other: { b: 1 } }, open)).toEqual(["/inner/b"]);
});

it("lets only a matching branch allow extras, item by item", async () => {
  const variant = (kind, data) => ({ properties: { kind: { const: kind }, data } });
  const schema = { items: { oneOf: [variant("strict", lists("a")), variant("loose", { type: "object" })] } };
  const value = ["loose", "strict", "loose"].map((kind) => ({ kind, data: { other: 1 } }));
  expect(await faultsIn(value, schema)).toEqual(["/1/data/other"]);
});

it("is not opened by a branch that does not describe the object", async () => {
  expect(await faultsIn({ inner: { b: 1 } }, { anyOf: [holding(lists("a")), lists("z")] })).toEqual([
    "/inner/b",
  ]);
});

it("does not close a free-form object because a condition looks into it", async () => {
  const schema = { ...holding({ type: "object" }), if: holding(lists("mode")), else: { required: ["z"] } };
  expect(await passes({ inner: { mode: 1, other: 1 } }, schema)).toBe(true);
});

it("does not take a key under not as declared", async () => {
  expect(await faultsIn({ b: 1 }, { ...lists("a"), not: { properties: { b: { const: 2 } } } })).toEqual([
    "/b",
  ]);
});

it.each([
  { ...lists("a", "b"), not: lists("a") },
  { oneOf: [lists("a"), lists("a", "b")] },
  { ...lists("a", "b"), if: { not: lists("a") }, else: false },
])("still refuses what the open schema %j refuses", async (schema) => {
  expect(await passes({ a: 1, b: 1 }, schema)).toBe(false);
});

it("lists the top-level names of every branch", () => {
  const schema = {
    ...holding(lists("deep")),
    required: ["a"],
    anyOf: [{ $ref: "#/$defs/b" }],
    $defs: { b: lists("b") },
  };
  expect(declaredKeys(schema)).toEqual(new Set(["inner", "a", "b"]));
  expect(declaredKeys({ $ref: "#/nowhere" })).toEqual(new Set());
});
