import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Whitelist } from "@/lib/agents/whitelist";
import { noModels } from "@/lib/models/models";
import { askingFor, invalidReplyMessage, retryInstruction } from "./ask";
import { checkReply } from "./check";
import { JSON_MODE, replyTermsFor } from "./select";

const ticket = {
  type: "object",
  properties: {
    status: { $ref: "#/$defs/status" },
    id: { type: "integer", maximum: 9007199254740992 },
    lines: {
      type: "array",
      items: { properties: { sku: { type: "string", maxLength: 3 } }, required: ["sku"] },
    },
  },
  required: ["status"],
  $defs: { status: { enum: ["open", "closed"] } },
};
const scores = { additionalProperties: { properties: { n: { type: "number" } } } };

function modelsWith(contracts: Record<string, object[]>, bound?: string) {
  const models = noModels();
  for (const [name, schemas] of Object.entries(contracts)) {
    const versions = schemas.map((schema) => JSON.stringify(schema));
    models.contracts.set(name, { id: name, name, retries: 1, managed: false, versions });
  }
  models.access.set("bot", { whitelist: new Whitelist(["*"]), content: "records", contract: bound });
  return models;
}

const termsOf = (schema: object) => replyTermsFor(modelsWith({ it: [schema] }, "it"), "bot", {});
const faults = (checked) => checked.issues?.map(({ code, path }) => `${code} ${path}`.trim());

describe("which schemas apply", () => {
  const models = modelsWith({ ticket: [{}, ticket], anything: [{}] }, "ticket");

  test("free text costs no promise", () => {
    expect(replyTermsFor(models, "another", {})).toBeUndefined();
  });

  test.each(["anything", "ticket@1"])("the header %s cannot loosen the bound contract", async (header) => {
    const terms = await replyTermsFor(models, "bot", { header });
    expect(terms.contracts.map(({ label }) => label)).toEqual(["ticket@2", expect.any(String)]);
    expect(faults(checkReply(terms, "{}"))).toEqual(["REQUIRED /status"]);
  });

  test.each(["", "nothing", "ticket@3", "ticket@0", "ticket, anything"])(
    "the header %j is refused",
    async (header) => {
      await expect(replyTermsFor(models, "bot", { header })).rejects.toMatchObject({
        code: "INVALID_REQUEST",
      });
    },
  );

  test("a request's own schema is plain JSON Schema, and must compile", async () => {
    const own = (ownSchema) => replyTermsFor(models, "another", { ownSchema });
    expect(checkReply(await own(ticket), '{"status":"open","more":1}').ok).toBe(true);
    expect(faults(checkReply(await own(JSON_MODE), "[]"))).toEqual(["TYPE"]);
    await expect(own({ $ref: "#/nowhere" })).rejects.toThrow("cannot be enforced. At #/$ref");

    for (let limit = 0; limit < 520; limit++) await own({ maxLength: limit });
    expect(models.replySchemas.size).toBe(500);
  });
});

test.each([
  [' {"status":"open"}\n', undefined],
  ['```json\n{"status":"open"}\n```', ["NOT_JSON"]],
  ['Sure! {"status":"open"}', ["NOT_JSON"]],
  ['{"status":"open"} Done.', ["NOT_JSON"]],
  ["", ["NOT_JSON"]],
  ['{"status":"my thoughts","st\\u0061tus":"open"}', ["DUPLICATE_KEY"]],
  ['{"status":"open","thoughts":"x"}', ["UNDECLARED_KEY /*"]],
  ['{"status":"open","id":9007199254740993}', ["MAXIMUM /id"]],
  ['{"status":"open","lines":[{"sku":"long"},{"sku":"longer"}]}', ["MAX_LENGTH /lines/*/sku"]],
  ["[".repeat(100), ["TOO_DEEP"]],
])("the reply %j gives %j", async (reply, expected) => {
  expect(faults(checkReply(await termsOf(ticket), reply))).toEqual(expected);
});

test("a retry names the allowed values, and the caller's error does not", async () => {
  const { issues } = checkReply(await termsOf(ticket), '{"status":"pending"}');
  expect(retryInstruction(issues)).toContain('- ENUM at /status (allowed: ["open","closed"])');
  expect(invalidReplyMessage(issues, 2)).toBe(
    "The model gave no valid reply in 2 attempts: ENUM at /status.",
  );
});

test("nothing of a rejected reply reaches a retry or an error", async () => {
  const schemas = [
    ticket,
    scores,
    { patternProperties: { "": { type: "array", uniqueItems: true, items: ticket } }, $defs: ticket.$defs },
    {
      anyOf: [
        { ...ticket, propertyNames: { maxLength: 6 } },
        { items: { $ref: "#" }, type: "array" },
      ],
      $defs: ticket.$defs,
    },
  ];
  const all = await Promise.all(schemas.map(termsOf));
  const planted = fc.constantFrom("PLANTED", "a/PLANTED~1", "777", "PLANTED".repeat(40));
  const key = fc.oneof(planted, fc.constantFrom("status", "id", "lines", "sku", "n"));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      planted,
      fc.constant(777),
      fc.array(tie("value")),
      fc.dictionary(key, tie("value"), { maxKeys: 4 }),
    ),
  }));
  const reply = fc
    .tuple(value, fc.constantFrom("", "", "", " PLANTED"))
    .map(([json, rest]) => JSON.stringify(json) + rest);

  let rejected = 0;
  fc.assert(
    fc.property(fc.constantFrom(...all), reply, (terms, text) => {
      const { ok, issues } = checkReply(terms, text);
      if (ok) return;
      rejected++;
      expect(retryInstruction(issues) + invalidReplyMessage(issues, 3) + JSON.stringify(issues)).not.toMatch(
        /PLANTED|777/,
      );
    }),
    { seed: 21, numRuns: 500 },
  );
  expect(rejected).toBeGreaterThan(250);
});

describe("structured output", () => {
  test("OpenAI's nulls for missing fields are taken out again, with every digit kept", async () => {
    const terms = await termsOf(ticket);
    const { format } = askingFor(terms, "openai", false);
    expect(format.schema).toMatchObject({ required: ["status", "id", "lines"], additionalProperties: false });
    const reply = '{"status":"open","id":-9007199254740993,"lines":null}';
    expect(checkReply(terms, reply, format).text).toBe('{"status":"open","id":-9007199254740993}');
    expect(checkReply(terms, reply).ok).toBe(false);
  });

  test("Anthropic is told of bounds in words", async () => {
    const { format } = askingFor(await termsOf(ticket), "anthropic", false);
    expect(format.schema.properties.id).toEqual({
      type: "integer",
      description: "At most 9007199254740992.",
    });
  });

  test.each([
    ["a map", scores],
    ["a list", { type: "array", items: { type: "string" } }],
    ["a tree", { properties: { next: { $ref: "#" } } }],
    ["an untyped field", { properties: { any: {} } }],
  ])("%s is asked for in the prompt", async (_, schema) => {
    expect(askingFor(await termsOf(schema), "openai", false)).toEqual({
      instruction: expect.stringContaining(JSON.stringify(schema)),
    });
  });

  test("a request's own format is left alone", async () => {
    expect(askingFor(await termsOf(ticket), "openai", true).format).toBeUndefined();
  });
});
