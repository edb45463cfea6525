import { describe, expect, it } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { faultsIn, passes, validatorFor } from "@/test/schemas";
import { compileSchema } from "./compile";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";
const string = { type: "string" };

describe("references", () => {
  it.each([
    undefined,
    DRAFT_2020,
    DRAFT_7,
    "https://json-schema.org/draft-07/schema",
    "https://json-schema.org/draft/2019-09/schema",
    "http://json-schema.org/draft-04/schema#",
    "http://json-schema.org/schema#",
  ])("follows $ref into $defs when $schema is %s", async ($schema) => {
    const schema = {
      ...($schema && { $schema }),
      type: "object",
      properties: { tree: { $ref: "#/$defs/tree" } },
      $defs: { tree: { properties: { name: string, kids: { items: { $ref: "#/$defs/tree" } } } } },
    };
    const before = structuredClone(schema);
    expect(await faultsIn({ tree: { kids: [{ name: "a" }] } }, schema)).toEqual([]);
    expect(await faultsIn({ tree: { kids: [{ name: 1 }] } }, schema)).toEqual(["/tree/kids/0/name"]);
    expect(schema).toEqual(before);
  });

  it.each([
    { $ref: "#name", $defs: { a: { $anchor: "name", ...string } } },
    { $schema: DRAFT_7, $ref: "#name", definitions: { a: { $id: "#name", ...string } } },
    { $ref: "Name", $defs: { a: { $id: "Name", ...string } } },
    { $ref: "#/components/schemas/a~1b%20c", components: { schemas: { "a/b c": string } } },
    {
      $ref: "inner",
      $defs: {
        outer: { $dynamicAnchor: "item", ...string },
        inner: { $id: "inner", $dynamicRef: "#item", $defs: { any: { $dynamicAnchor: "item" } } },
      },
    },
  ])("resolves %j", async (schema) => {
    expect([await passes("a", schema), await passes(1, schema)]).toEqual([true, false]);
  });

  it("ignores what stands beside $ref only up to draft 7", async () => {
    const schema = { $ref: "#/definitions/a", maxLength: 1, definitions: { a: string } };
    expect(await passes("ab", { $schema: DRAFT_7, ...schema })).toBe(true);
    expect(await passes("ab", schema)).toBe(false);
  });

  it("keeps one schema's $id from another", async () => {
    const $id = "https://tools.example/shared";
    const strings = await validatorFor({ $id, ...string });
    const numbers = await validatorFor({ $id, type: "number" });
    expect([strings("a"), numbers(1)]).toEqual([[], []]);
    expect(await compileSchema({ $ref: $id })).toMatchObject({ ok: false });
  });

  it.each([DRAFT_7, DRAFT_2020])("takes a schema as an argument described by %s", async ($ref) => {
    const schema = { properties: { shape: { $ref } } };
    expect(await passes({ shape: { items: { type: "string", "x-note": 1 } } }, schema)).toBe(true);
    expect(await passes({ shape: { items: { type: "text" } } }, schema)).toBe(false);
  });
});

describe("sloppy schemas", () => {
  it.each([
    [{ type: "String" }, "a", 1],
    [{ type: "int" }, 1, 1.5],
    [{ type: "string", nullable: true }, null, 1],
    [{ type: "string", required: true, optional: false, title: 1 }, "a", 1],
    [{ type: "object", properties: [], required: null }, {}, 1],
    [{ minimum: 0, exclusiveMinimum: true }, 1, 0],
    [{ maximum: "5" }, 5, 6],
    [{ items: [string], additionalItems: false }, ["a"], ["a", "b"]],
    [{ dependencies: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }],
    [{ type: "string", format: "path", $defs: { unused: { $ref: "#/nowhere" } } }, "a", 1],
  ])("understands %j", async (schema, good, bad) => {
    expect([await passes(good, schema), await passes(bad, schema)]).toEqual([true, false]);
  });
});

describe("broken schemas", () => {
  it.each([
    [{ properties: { a: { type: "text" } } }, 'At #/properties/a/type: "text" is not a JSON type'],
    [{ properties: { a: 1 } }, "At #/properties/a: a schema must be an object"],
    [{ required: "a" }, "At #/required: must list property names"],
    [{ multipleOf: 0 }, "At #/multipleOf: must be above zero"],
    [{ items: { $ref: "#/constructor" } }, 'At #/items/$ref: "#/constructor" points to nothing'],
    [{ $ref: "https://tools.example/a.json" }, "other documents are never fetched"],
    [{ anyOf: [{ $ref: "#" }] }, "At #: refers to itself in an endless loop"],
    [{ $ref: "a", allOf: [{ $id: "a" }, { $id: "a", ...string }] }, "the $id of several different schemas"],
    [{ $schema: "https://tools.example/dialect" }, "is not a supported draft"],
    [{ pattern: "(" }, 'At #/pattern: the pattern "(" is not a valid regular expression'],
    [{ pattern: "(a)\\1" }, "has a backreference"],
  ])("withholds %j", async (schema, reason) => {
    expect(await compileSchema(schema)).toEqual({ ok: false, reason: expect.stringContaining(reason) });
  });
});

describe("issues", () => {
  it("gives the field, the keyword and a next step, but never the value", async () => {
    const validate = await validatorFor({
      properties: { "a/b": { type: "integer" }, mode: { enum: ["on"] }, to: string },
      required: ["to"],
    });
    expect(validate({ "a/b": "hunter2", mode: "hunter2", reasoning: "hunter2" })).toEqual([
      { path: "/to", rule: "required", advice: "is required" },
      { path: "/a~1b", rule: "type", advice: "must be an integer" },
      { path: "/mode", rule: "enum", advice: "must be one of the values that the schema lists" },
      { path: "/reasoning", rule: "additionalProperties", advice: "is not a declared argument: remove it" },
    ]);
  });

  it("stops at five, and shortens a long key", async () => {
    expect(await faultsIn(Array(100).fill(1), { items: string })).toEqual(["/0", "/1", "/2", "/3", "/4"]);
    expect(await faultsIn({ ["k".repeat(9999)]: 1 }, { properties: { a: true } })).toEqual([
      `/${"k".repeat(200)}…`,
    ]);
  });

  it("explains a union by the branch that was meant", async () => {
    const shape = (kind, size) => ({
      type: "object",
      properties: { kind: { const: kind } },
      required: [size],
    });
    const validate = await validatorFor({
      oneOf: [shape("circle", "radius"), shape("square", "side"), { type: "null" }],
    });
    expect(validate({ kind: "square" })).toEqual([
      { path: "/side", rule: "required", advice: "is required" },
    ]);
    expect(validate(1)).toEqual([{ path: "", rule: "type", advice: "must be an object or null" }]);
    expect(validate({ kind: "star" })).toMatchObject([{ path: "", rule: "oneOf" }]);
  });

  it("neither fills defaults nor coerces", async () => {
    const value = { count: "1" };
    const schema = { properties: { count: { type: "number" }, page: { default: 1 } } };
    expect(await faultsIn(value, schema)).toEqual(["/count"]);
    expect(value).toEqual({ count: "1" });
  });

  it.each(["__proto__", "constructor", "toString"])("treats %s as any other key", async (key) => {
    const schema = parseJson(`{"properties":{"${key}":{"type":"string"}},"required":["${key}"]}`);
    expect(await faultsIn(parseJson(`{"${key}":"a"}`), schema)).toEqual([]);
    expect(await faultsIn(parseJson(`{"${key}":1}`), schema)).toEqual([`/${key}`]);
    expect(await faultsIn({}, schema)).toEqual([`/${key}`]);
    expect(await faultsIn(parseJson(`{"${key}":"a"}`), { properties: { a: true } })).toEqual([`/${key}`]);
  });
});

// Each of these would outlast the test's time limit many times over if it took quadratic or exponential time.
describe("large input", () => {
  const nest = (value, depth) => (depth === 0 ? value : nest([value], depth - 1));

  it("finds a repeat among many items", async () => {
    const items = Array.from({ length: 100_000 }, (_, id) => ({ id, tag: "a" }));
    expect(await faultsIn([...items, { tag: "a", id: 7 }], { uniqueItems: true })).toEqual(["/100000"]);
  });

  it("checks a deep value against a recursive union", async () => {
    const list = { type: "array", items: { $ref: "#" } };
    const schema = { oneOf: [list, { ...list, contains: false }, string] };
    expect([await passes(nest("a", 60), schema), await passes(nest(1, 60), schema)]).toEqual([true, false]);
  });

  it("checks a value against definitions that each use the next twice", async () => {
    const twice = (level) => ({ allOf: Array(2).fill({ $ref: `#/levels/${level + 1}` }) });
    const schema = {
      $ref: "#/levels/0",
      levels: [...Array.from({ length: 45 }, (_, level) => twice(level)), string],
    };
    expect([await faultsIn("a", schema), await faultsIn(1, schema)]).toEqual([[], [""]]);
  });
});
