import { ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { reasonToWithhold } from "@/lib/catalog/withhold";
import { portableTool } from "./portable-schemas";

const DIALECTS = [
  "http://json-schema.org/draft-04/schema#",
  "http://json-schema.org/draft-07/schema#",
  "https://json-schema.org/draft/2019-09/schema",
  "https://json-schema.org/draft/2020-12/schema",
];

const { schema } = fc.letrec((tie) => {
  const child = fc.oneof({ maxDepth: 2 }, fc.boolean(), tie("schema"));
  const keyword = (name, ...values) => fc.constantFrom(...values).map((value) => [name, value]);
  const keywords = fc.oneof(
    keyword("type", "object", "array", "string", ["object", "null"]),
    keyword(
      "$ref",
      "#",
      "#/$defs/a",
      "#/properties/a",
      "#a",
      "urn:a",
      "http://json-schema.org/draft-07/schema#",
    ),
    keyword("$id", "urn:a", "#a"),
    keyword("nullable", true, false, "yes"),
    keyword("pattern", "^a$", "\\-", "\\p{L}", "(?i)a"),
    keyword("format", "date"),
    keyword("enum", [], [{ id: "a" }]),
    keyword("required", [], ["a"], true),
    keyword("exclusiveMinimum", 1, true),
    fc.tuple(
      fc.constantFrom("id", "$anchor", "$dynamicAnchor", "$comment", "formatMinimum"),
      fc.constant("a"),
    ),
    fc.tuple(
      fc.constantFrom("properties", "$defs", "patternProperties", "dependencies"),
      fc.record({ a: child, id: child }),
    ),
    fc.tuple(
      fc.constantFrom("items", "not", "if", "additionalItems", "unevaluatedProperties", "x-extra"),
      child,
    ),
    fc.tuple(fc.constantFrom("items", "prefixItems", "anyOf", "allOf"), fc.tuple(child)),
  );
  return { schema: fc.array(keywords, { maxLength: 3 }).map(Object.fromEntries) };
});

test("the 1.x client can list every tool that the catalog serves", async () => {
  // One validator compiles all of a client's schemas.
  const validator = new AjvJsonSchemaValidator();
  let served = 0;
  let compiled = 0;

  const isListable = fc.asyncProperty(schema, fc.constantFrom(...DIALECTS), async (body, $schema) => {
    const definition = { name: "t", inputSchema: { type: "object" }, outputSchema: { $schema, ...body } };
    if (await reasonToWithhold({ kind: "tool", name: "t", definition })) return;
    const { outputSchema } = ToolSchema.parse(portableTool(definition, "legacy"));
    served++;
    if (outputSchema && validator.getValidator(outputSchema)) compiled++;
  });
  await fc.assert(isListable, { seed: 3, numRuns: 600 });
  expect(compiled).toBeGreaterThan(served / 3);
});
