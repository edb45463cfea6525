import { describe, expect, test } from "vitest";
import { ExactNumber } from "@/lib/json/value";
import { object, overlaid, text } from "@/test/overlays";
import { describeFault } from "./overlay";
import { readOverlay } from "./read";

const run = { id: "run", subject: "42", claims: { tenant: "acme", none: null, blank: "" } };
const shown = async (schema, overlay) => (await overlaid(schema, overlay)).definition.inputSchema;

async function send(schema, properties, args, rest = {}) {
  const prepared = await (await overlaid(schema, { properties, ...rest })).prepare(args, run);
  return prepared.issues.length > 0
    ? prepared.issues.map(({ path, rule }) => `${path} ${rule}`).join()
    : prepared.arguments;
}

describe("what agents are shown", () => {
  test("a bound goes into the branch of a nullable union that it is for", async () => {
    const schema = object({
      n: { anyOf: [{ type: "integer", minimum: 1 }, { type: "null" }], description: "Size" },
    });
    expect(await shown(schema, { properties: { n: { maximum: 9, required: true } } })).toEqual(
      object(
        {
          n: { anyOf: [{ type: "integer", minimum: 1, maximum: 9 }, { type: "null" }], description: "Size" },
        },
        { required: ["n"] },
      ),
    );
  });

  test("a shared definition changes for one argument only, and goes when nothing uses it", async () => {
    const address = object({ city: text, zip: text }, { required: ["zip"] });
    const schema = object(
      {
        from: { $ref: "#/definitions/Address" },
        to: { $ref: "#/definitions/Address" },
        debug: { $ref: "#/definitions/Debug" },
      },
      { $schema: "http://json-schema.org/draft-07/schema#", definitions: { Address: address, Debug: text } },
    );
    const properties = {
      from: { properties: { zip: { fixed: { value: "04524" } } } },
      debug: { hidden: true },
    };
    expect(await shown(schema, { properties })).toEqual(
      object(
        { from: object({ city: text }), to: { $ref: "#/$defs/Address" } },
        { $defs: { Address: address } },
      ),
    );
  });

  test("a reference to a hidden argument still resolves", async () => {
    const schema = object({ a: text, b: { $ref: "#/properties/a" } });
    expect(await send(schema, { a: { hidden: true } }, { b: "x" })).toEqual({ b: "x" });
  });

  test("allOf is merged, so that closing the object keeps every part's properties", async () => {
    const schema = { type: "object", allOf: [object({ a: text }, { required: ["a"] }), object({ b: text })] };
    expect(await shown(schema, { closed: true })).toEqual(
      object({ a: text, b: text }, { required: ["a"], additionalProperties: false }),
    );
  });

  test("a default that the overlay refuses is not offered", async () => {
    const schema = object({ a: { type: "integer", default: 500 }, b: { type: "integer", default: 5 } });
    const { properties } = await shown(schema, { properties: { a: { maximum: 9 }, b: { maximum: 9 } } });
    expect([properties.a.default, properties.b.default]).toEqual([undefined, 5]);
  });
});

describe("what is sent", () => {
  const open = object({ q: text, who: text, id: { type: "integer" } }, { additionalProperties: true });

  test("a hidden or fixed argument is refused, even where the schema is open", async () => {
    const properties = { q: { hidden: true }, who: { fixed: "subject" } };
    expect(await send(open, properties, { q: "x" })).toBe("/q not");
    expect(await send(open, properties, { who: "42" })).toBe("/who not");
    expect(await send(open, properties, { other: 1 })).toEqual({ other: 1, who: "42" });
    expect(await send(open, properties, { other: 1 }, { closed: true })).toBe("/other additionalProperties");
  });

  test("a subject becomes a number only for a numeric argument, and only in its own spelling", async () => {
    const tool = await overlaid(open, { properties: { id: { fixed: "subject" } } });
    const prepare = (subject) => tool.prepare({}, { id: "run", subject });
    expect((await prepare("9007199254740993")).arguments).toEqual({
      id: new ExactNumber("9007199254740993"),
    });
    for (const subject of ["042", "42.0", "kim", undefined])
      expect((await prepare(subject)).issues).toMatchObject([{ rule: "fixed" }]);
  });

  test.each(["absent", "none", "blank", "constructor"])("the claim %s is no value", async (claim) => {
    expect(await send(open, { who: { fixed: { claim } } }, {})).toBe(" fixed");
  });

  test("no way of writing the parent leaves a nested fixed argument out", async () => {
    const schema = object({
      filter: { anyOf: [object({ tenant: text }), text, { type: "null" }] },
      rows: { type: "array", items: object({ tenant: text }) },
    });
    const tenant = { properties: { tenant: { fixed: { claim: "tenant" } } } };
    const properties = { filter: tenant, rows: { items: tenant } };
    const filled = { tenant: "acme" };
    expect(await send(schema, properties, {})).toEqual({ filter: filled });
    expect(await send(schema, properties, { filter: null, rows: [{}, {}] })).toEqual({
      filter: filled,
      rows: [filled, filled],
    });
    expect(await send(schema, properties, { filter: "all" })).toBe("/filter type");
  });

  test("fixing the argument that tells branches apart leaves its branch usable", async () => {
    const branch = (kind, name) =>
      object({ kind: { const: kind }, [name]: text }, { required: ["kind", name] });
    const schema = { type: "object", oneOf: [branch("mail", "to"), branch("sms", "phone")] };
    const properties = { kind: { fixed: { value: "mail" } } };
    expect(await send(schema, properties, { to: "x" })).toEqual({ kind: "mail", to: "x" });
    expect(await send(schema, properties, { phone: "x" })).toBeTypeOf("string");
  });

  test("a simplified schema says in words what is still enforced, and null stands for left out", async () => {
    const schema = object({ n: { type: "integer", maximum: 5 }, note: { type: ["string", "null"] } });
    const simplifyFor = ["openai", "anthropic"];
    expect(await shown(schema, { simplifyFor })).toEqual(
      object(
        {
          n: { description: "At most 5.", anyOf: [{ type: "integer" }, { type: "null" }] },
          note: { type: ["string", "null"] },
        },
        { required: ["n", "note"], additionalProperties: false },
      ),
    );
    expect(await send(schema, {}, { n: 6 }, { simplifyFor })).toBe("/n maximum");
    expect(await send(schema, {}, { n: null, note: null }, { simplifyFor })).toEqual({ note: null });
  });
});

describe("mistakes", () => {
  const schema = object(
    {
      n: { type: "integer", minimum: 1, exclusiveMaximum: 100 },
      s: { enum: ["a", "bb"] },
      list: { type: "array", items: text },
    },
    { required: ["n"] },
  );

  test.each([
    [{ n: { maximum: 500 } }, "n.maximum: is wider"],
    [{ n: { minimum: 0 } }, "n.minimum: is wider"],
    [{ n: { minimum: 100 } }, "n.minimum: leaves no value"],
    [{ n: { minimum: 5, maximum: 4 } }, "n.minimum: is above maximum"],
    [{ n: { maximum: "5" } }, "n.maximum: must be a number"],
    [{ n: { required: false } }, "n.required: the tool requires"],
    [{ n: { hidden: true } }, "n.hidden: the tool requires"],
    [{ n: { type: "number" } }, "n.type: names a type"],
    [{ n: { fixed: { value: "5" } } }, "n.fixed: does not fit"],
    [{ n: { fixed: "subject", maximum: 5 } }, "n.maximum: cannot be set"],
    [{ n: { maxLength: 5 } }, "n.maxLength: applies to text"],
    [{ n: { max: 5 } }, "n.max: is not a known setting"],
    [{ s: { enum: ["a", "c"] } }, "s.enum.1: value 2 is refused"],
    [{ s: { enum: ["bb"], maxLength: 1 } }, "s.enum.0: value 1 breaks"],
    [{ s: { pattern: "(" } }, "s.pattern: is not a valid"],
    [{ list: { fixed: "subject" } }, "list.fixed: a subject is"],
    [{ list: { items: { properties: { a: {} } } } }, "list.items.properties.a: the tool has no such"],
    [{ toString: { hidden: true } }, "toString: the tool has no such"],
  ])("%j", async (properties, expected) => {
    const faults = readOverlay({ properties }).faults ?? (await overlaid(schema, { properties })).faults;
    expect(faults.map(describeFault)).toEqual([expect.stringContaining(`properties.${expected}`)]);
  });

  test("references that multiply without end are refused, not expanded", async () => {
    const level = (depth) => [
      `d${depth}`,
      depth ? object({ a: { $ref: `#/$defs/d${depth - 1}` }, b: { $ref: `#/$defs/d${depth - 1}` } }) : text,
    ];
    const bomb = object(
      { a: { $ref: "#/$defs/d40" } },
      { $defs: Object.fromEntries(Array.from({ length: 41 }, (_, depth) => level(depth))) },
    );
    expect((await overlaid(bomb, { simplifyFor: ["openai"] })).faults).toMatchObject([
      { message: expect.stringContaining("too complex") },
    ]);
    expect((await overlaid(bomb, { closed: true })).faults).toEqual([]);
  });
});
