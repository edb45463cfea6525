import { expect, test } from "vitest";
import { object, overlaid, text } from "@/test/overlays";
import { nameOf } from "../overlay/places";
import { idOf, scoreOf } from "./finding";
import { lint, withFixes } from "./lint";

const closed = (properties) =>
  object(properties, { required: Object.keys(properties), additionalProperties: false });
const found = (inputSchema, overlay = {}) =>
  lint({ inputSchema }, overlay).map(({ rule, place }) => `${rule} ${nameOf(place)}`.trim());

const tree = object(
  { name: text, children: { type: "array", items: { $ref: "#/$defs/tree" } } },
  { required: ["children"] },
);
const loose = object(
  {
    reasoning: text,
    finalThoughts: text,
    headers: { type: "object", additionalProperties: text },
    anything: {},
    root: { $ref: "#/$defs/tree" },
    pair: { type: "array", prefixItems: [text, { type: "number" }], uniqueItems: true },
    target: { oneOf: [closed({ id: { type: "integer", minimum: 1 } }), { type: "string", format: "uri" }] },
  },
  { required: ["finalThoughts"], $defs: { tree } },
);

test("a tight tool scores 100", () => {
  const tight = closed({
    day: { type: "string", format: "date" },
    analysis: { enum: ["quick", "full"] },
    notes_id: { type: "integer" },
  });
  expect(scoreOf(lint({ inputSchema: tight }, {}))).toBe(100);
});

test("each kind of looseness is found at its place", () => {
  expect(found(loose)).toEqual(
    expect.arrayContaining([
      "reasoning reasoning",
      "reasoning finalThoughts",
      "open-object",
      "open-object headers",
      "untyped anything",
      "unbounded-string root.name",
      "unbounded-array root.children",
      "openai",
      "anthropic",
    ]),
  );
});

test("each fix fits, removes its finding and adds none", async () => {
  const before = lint({ inputSchema: loose }, {}).map(idOf);
  for (const id of before) {
    const overlay = withFixes({ inputSchema: loose }, {}, (finding) => idOf(finding) === id);
    expect((await overlaid(loose, overlay)).faults).toEqual([]);
    const after = lint({ inputSchema: loose }, overlay).map(idOf);
    expect(
      after.filter((left) => left === id || !before.includes(left)),
      id,
    ).toEqual([]);
  }
  expect(
    found(
      loose,
      withFixes({ inputSchema: loose }, {}, () => true),
    ),
  ).toEqual([]);
});

test("fixes that take something away are marked", () => {
  const drastic = lint({ inputSchema: loose }, {}).filter(({ fix }) => fix.drastic);
  expect(drastic.map(({ place, rule }) => nameOf(place) || rule).sort()).toEqual([
    "anthropic",
    "anything",
    "finalThoughts",
    "headers",
    "openai",
  ]);
});

test("a new bound is shown in words to a strict mode that rejects bounds, and is enforced", async () => {
  const inputSchema = closed({ q: text });
  const overlay = withFixes({ inputSchema }, {}, ({ rule }) => rule === "unbounded-string");
  const tool = await overlaid(inputSchema, overlay);

  expect(found(inputSchema, overlay)).toEqual([]);
  expect(tool.definition.inputSchema.properties.q).toEqual({
    type: "string",
    description: "At most 10000 characters.",
  });
  expect((await tool.prepare({ q: "x".repeat(10_001) }, { id: "run" })).issues).toMatchObject([
    { rule: "maxLength" },
  ]);
});

test("a source's own minimums cannot make a placeholder large", () => {
  const notes = { type: "array", minItems: 1e9, items: { type: "string", minLength: 1e9 } };
  const [{ fix }] = lint({ inputSchema: closed({ notes }) }, {});
  expect([fix.patch.fixed.value.length, fix.patch.fixed.value[0].length]).toEqual([1000, 1000]);
});
