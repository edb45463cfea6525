import fc from "fast-check";
import { expect, test } from "vitest";
import { maskedText, records, textIn, textResult } from "@/test/masking";
import { excerptOf } from "./excerpt";
import { maskResult, maskValue } from "./result";

const noise = fc.string({ unit: fc.constantFrom(..."{}[]()\"'\\:,|\n\t xy7홍😀"), maxLength: 12 });
const planted = fc.oneof(
  fc.constantFrom(
    { surname: "Zorpix" },
    { name: "Zorpix", dob: null },
    { 연락처: "010-9876-1234" },
    { "zorpix@acme.io": 1 },
  ),
  fc.tuple(noise, noise).map(([before, after]) => `${before} zorpix@acme.io ${after}`),
);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(planted, noise, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie("json"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("a", "b c", "id", "rows", '"'), tie("json"), {
      maxKeys: 3,
      noNullPrototype: true,
    }),
    tie("json").map((value) => JSON.stringify({ inner: value })),
  ),
}));
const document = json.map((value) => ({ value }));
const PLANTED = /orpix|9876/;

function shapeOf(value) {
  return typeof value === "object" && value !== null ? Object.values(value).map(shapeOf) : typeof value;
}

test("JSON keeps its shape, loses what was planted, and is the same as text, as a value and masked twice", () => {
  fc.assert(
    fc.property(document, fc.constantFrom(0, 2), (value, indent) => {
      const masked = maskedText(JSON.stringify(value, null, indent));
      expect(masked).not.toMatch(PLANTED);
      expect(shapeOf(JSON.parse(masked))).toEqual(shapeOf(value));
      expect(masked).toBe(JSON.stringify(maskValue(value, records).result, null, indent));
      expect(maskedText(masked)).toBe(masked);
    }),
    { seed: 6, numRuns: 400 },
  );
});

test("no broken structure lets an address through", () => {
  const pieces = fc.array(
    fc.oneof(
      noise,
      fc.constantFrom('{"a":', "[{'a': ", "id,email\n", "|a|b|\n|-|-|\n", '["', " zorpix@acme.io "),
    ),
  );
  fc.assert(
    fc.property(pieces, (parts) => void expect(maskedText(parts.join(""))).not.toContain("orpix")),
    { seed: 6, numRuns: 1000 },
  );
});

test("an excerpt is valid JSON within its bound, wherever the cut falls", () => {
  fc.assert(
    fc.property(document, fc.integer({ min: 4, max: 200 }), (value, maxChars) => {
      const { text, cut } = excerptOf(value, records.profile, maxChars);
      expect(text.length).toBeLessThanOrEqual(maxChars);
      expect(text).not.toMatch(/[zZ]o|987/);
      const parsed = JSON.parse(text);
      if (!cut) expect(parsed).toEqual(maskValue(value, records).result);
    }),
    { seed: 6, numRuns: 400 },
  );
});

test("it does not matter where a long text is divided", async () => {
  const passage = 'to zorpix@acme.io or 010-9876-1234 {"surname":"Quuxly"} ';
  const masked = maskedText(passage);
  const place = fc.tuple(fc.constantFrom(32_768, 65_536), fc.integer({ min: -passage.length, max: 2 }));
  await fc.assert(
    fc.asyncProperty(place, fc.constantFrom(" ", "\n", "~"), async ([edge, offset], filler) => {
      const [before, after] = [filler.repeat(edge + offset), filler.repeat(10_000)];
      expect(
        textIn(await maskResult(textResult(before + passage + after), records)) === before + masked + after,
      ).toBe(true);
    }),
    { seed: 6, numRuns: 30 },
  );
});

test.each([
  ["prose", "write to zorpix@acme.io soon. ".repeat(30_000)],
  ["rows", JSON.stringify(Array(30_000).fill({ surname: "Zorpix" }))],
  ["one string in JSON", JSON.stringify({ a: '"zorpix@acme.io"\n'.repeat(30_000) })],
  ["a table", `id,surname\n${"1,Zorpix\n".repeat(50_000)}`],
])("other work goes on while a large result is masked: %s", async (_, text) => {
  let hasRun = false;
  setImmediate(() => {
    hasRun = true;
  });
  expect(textIn(await maskResult(textResult(text), records))).not.toContain("orpix");
  expect(hasRun).toBe(true);
});
