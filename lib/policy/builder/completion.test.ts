import { expect, test } from "vitest";
import { argumentsOf, mergeArguments, sampleArguments } from "../tool-arguments";
import { completeExpression } from "./completion";

const schema = {
  type: "object",
  properties: {
    amount: { type: "number", minimum: 5, description: "In euros." },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    tags: { type: "array", items: { enum: ["a", "b"] } },
    filter: { $ref: "#/$defs/filter" },
  },
  required: ["amount", "note", "filter"],
  $defs: {
    filter: {
      type: "object",
      properties: { state: { enum: ["open"] }, not: { $ref: "#/$defs/filter" } },
      required: ["state"],
    },
  },
};
const toolArguments = argumentsOf(schema);
const labelsAfter = (text) => completeExpression(text, toolArguments)?.options.map(({ label }) => label);

test("a schema's arguments are read through references and unions, to a limited depth", () => {
  expect(
    toolArguments.map(({ path, type, required }) => `${path.join(".")} ${type}${required ? "" : "?"}`),
  ).toEqual([
    "amount number",
    "note text?",
    "tags texts?",
    "filter object",
    "filter.state text",
    "filter.not object?",
    "filter.not.state text?",
    "filter.not.not object?",
  ]);
  expect(sampleArguments(schema)).toEqual({ amount: 5, note: "", filter: { state: "open" } });
  expect(mergeArguments([toolArguments, []]).some(({ required }) => required)).toBe(false);
});

test("completion follows what stands before the cursor", () => {
  expect(labelsAfter("1 < a")).toEqual(expect.arrayContaining(["args", "facts", "has"]));
  expect(labelsAfter("args.")).toEqual(["amount", "note", "tags", "filter"]);
  expect(labelsAfter('"." == args.filter.s')).toEqual(["state", "not"]);
  expect(labelsAfter("args.note.")).toContain("startsWith");
  expect(labelsAfter("args.amount.")).toEqual([]);
  expect(labelsAfter("args.?amount.")).toContain("orValue");
  expect(labelsAfter("facts.url.hosts.")).toContain("exists");
  expect(labelsAfter("now.")).toContain("getHours");
  expect(labelsAfter('args.note == "args.')).toBeUndefined();
  expect(labelsAfter("1.")).toBeUndefined();
  expect(completeExpression("facts.url.ho", [])).toMatchObject({
    from: 10,
    options: expect.arrayContaining([
      { label: "hosts", detail: "list<string>", info: expect.stringContaining("hosts") },
    ]),
  });
});
