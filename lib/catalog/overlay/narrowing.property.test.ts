import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { object, overlaid } from "@/test/overlays";
import { withFixes } from "../lint/lint";
import { isRemoved } from "./overlay";
import { clearing, narrowingAt, patched } from "./places";

const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const members = (value) => some({ a: value, b: value });
const small = fc.integer({ min: 0, max: 3 });
const scalar = fc.oneof(small, fc.constantFrom("", "x", "xy", null));

const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(
      {},
      { type: "string" },
      { type: "integer", maximum: 2 },
      { type: ["string", "null"], minLength: 1 },
      { $ref: "#/$defs/tree" },
    ),
    tie("schema").map((items) => ({ type: "array", items })),
    fc
      .tuple(
        members(tie("schema")),
        some({ required: fc.subarray(["a", "b"]), additionalProperties: fc.boolean() }),
      )
      .map(([properties, rest]) => object(properties, rest)),
    fc
      .tuple(fc.constantFrom("anyOf", "oneOf", "allOf"), tie("schema"), tie("schema"))
      .map(([keyword, ...parts]) => ({ [keyword]: parts })),
  ),
}));
const toolSchema = fc
  .tuple(
    schema,
    schema,
    fc.constantFrom(
      {},
      { not: { required: ["a", "b"] } },
      { dependentRequired: { a: ["b"] } },
      { additionalProperties: true },
    ),
  )
  .map(([a, b, rest]) =>
    object(
      { a, b },
      { ...rest, $defs: { tree: object({ a: { type: "integer" }, b: { $ref: "#/$defs/tree" } }) } },
    ),
  );

const { narrowing } = fc.letrec((tie) => ({
  narrowing: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(
      { hidden: true },
      { required: true },
      { fixed: "subject" },
      { closed: true },
      { pattern: "^x" },
    ),
    some({ maximum: small }),
    some({ maxLength: small }),
    scalar.map((value) => ({ fixed: { value } })),
    scalar.map((value) => ({ enum: [value] })),
    members(tie("narrowing")).map((properties) => ({ properties })),
    members(tie("narrowing")).map((properties) => ({ items: { properties } })),
  ),
}));
const overlay = some({
  closed: fc.constant(true),
  properties: members(narrowing),
  simplifyFor: fc.subarray(["openai", "anthropic"]),
});

const rolls = fc.infiniteStream(fc.noBias(fc.nat(99)));

/** A value that mostly follows the schema. One part in ten is something else. */
function sample(schema, root, roll, depth = 0) {
  const choose = (options) => options[roll() % options.length];
  const within = (part) => sample(part, root, roll, depth + 1);
  if (depth > 6 || (depth > 0 && roll() < 10)) return choose([0, 3, "", "xy", null, {}, [], { c: 1 }]);
  if (schema.$ref) return within(root.$defs.tree);
  const parts = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (parts) return within(choose(parts));
  if (schema.items) return Array.from({ length: roll() % 3 }, () => within(schema.items));
  if (!schema.properties) return choose(schema.type === "integer" ? [0, 1, 2, 3] : ["", "x", "xy", "y"]);
  const sent = Object.entries(schema.properties).filter(() => roll() < 60);
  return Object.fromEntries(sent.map(([name, property]) => [name, within(property)]));
}

/** Most drawn overlays say something that their tool has no place for. This keeps the rest. */
async function fitted(inputSchema, overlay) {
  const tool = await overlaid(inputSchema, overlay);
  const fault = tool.faults.find(({ widens }) => !widens);
  if (!fault) return tool;
  const place = fault.place.slice(0, fault.place.findLastIndex((key) => key === "a" || key === "b") + 1);
  return fitted(inputSchema, patched(overlay, place, clearing(narrowingAt(overlay, place))));
}

test("whatever an overlay lets through, the original schema accepts", async () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  const counts = { passed: 0, refused: 0 };

  await fc.assert(
    fc.asyncProperty(
      toolSchema,
      overlay,
      fc.boolean(),
      rolls,
      async (inputSchema, drawn, usesFixes, rolls) => {
        let tool = await fitted(inputSchema, drawn);
        if (usesFixes)
          tool = await overlaid(
            inputSchema,
            withFixes({ inputSchema }, tool.overlay, ({ fix }) => !fix.drastic),
          );
        const accepts = ajv.compile(inputSchema);

        for (let call = 0; call < 30; call++) {
          const proposed = sample(inputSchema, inputSchema, () => rolls.next().value);
          const { issues, arguments: sent } = await tool.prepare(proposed, { id: "run", subject: "1" });
          counts[issues.length > 0 ? "refused" : "passed"]++;
          if (issues.length > 0) continue;

          expect(accepts(sent)).toBe(true);
          for (const [name, settings] of Object.entries(tool.overlay.properties ?? {})) {
            if (isRemoved(settings))
              expect([name in proposed, name in sent]).toEqual([false, "fixed" in settings]);
          }
        }
      },
    ),
    { seed: 20270102, numRuns: 200 },
  );
  expect(Math.min(counts.passed, counts.refused)).toBeGreaterThan(1000);
});
