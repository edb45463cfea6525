import { expect, test } from "vitest";
import { adminTokenActor as admin } from "@/lib/core/actor";
import { fixContractDraft, reviewContract, trySampleReply } from "./review";

const text = { type: "string" };

test.each([
  [
    "an object",
    {
      type: "object",
      properties: { reasoning: text, answer: text, tags: { type: "array", items: text } },
      required: ["reasoning"],
    },
  ],
  ["a list", { type: "array", items: { type: "object", properties: { name: text } } }],
  ["a text", text],
  ["a reference", { $ref: "#/$defs/it", $defs: { it: { type: "object", properties: { name: text } } } }],
  [
    "a union",
    {
      anyOf: [
        { properties: { a: text }, required: ["a"] },
        { properties: { b: text }, required: ["b"] },
      ],
    },
  ],
])("every finding in %s is fixed in the schema itself", async (_, given) => {
  let schema = JSON.stringify(given);
  for (const { id } of (await reviewContract(admin, { schema })).findings) {
    schema = await fixContractDraft(admin, { schema, finding: id });
  }
  expect(await reviewContract(admin, { schema })).toMatchObject({ score: 100, findings: [] });
  expect(schema).toContain('"maxLength": 10000');
  expect(schema).not.toContain("reasoning");
  const passes = async (schema) => (await trySampleReply(admin, { schema, reply: "{}" })) === null;
  if (!("required" in given)) expect(await passes(schema)).toBe(await passes(JSON.stringify(given)));
});

test("fixing all drops no condition", async () => {
  const given = { properties: { notes: text, a: text }, dependentRequired: { a: ["notes"] } };
  const schema = await fixContractDraft(admin, { schema: JSON.stringify(given) });
  expect(await trySampleReply(admin, { schema, reply: '{"a": ""}' })).toContain(
    "DEPENDENT_REQUIRED at /notes",
  );
});

test("a draft's fault is named, and a sample shows what the model would be told", async () => {
  expect(await reviewContract(admin, { schema: "{" })).toEqual({
    fault: expect.stringContaining("position 1"),
  });
  const schema = '{"type": "integer"}';
  expect(await trySampleReply(admin, { schema, reply: "4" })).toBeNull();
  expect(await trySampleReply(admin, { schema, reply: '"four"' })).toContain('- TYPE (allowed: "integer")');
});
