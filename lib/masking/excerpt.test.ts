import { expect, test } from "vitest";
import { records } from "@/test/masking";
import { excerptOf, isReasoningName } from "./excerpt";

const { profile } = records;

test("reasoning and binary content are replaced", () => {
  const value = { a: { chainOfThought: "I think" }, reason: "late", blob: "AAAA" };
  expect(
    JSON.parse(excerptOf(value, profile, 200, (text) => ({ length: String(text).length })).text),
  ).toEqual({
    a: { chainOfThought: { length: 7 } },
    reason: "late",
    blob: "[4 characters of base64]",
  });
  expect(["thought", "Reasoning", "scratch_pad", "thoughtNumber"].map(isReasoningName)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test("nothing past the excerpt is read", () => {
  const rows = Array(100).fill({ surname: "Zorp" });
  Object.defineProperty(rows, 50, { get: () => expect.unreachable() });
  expect(excerptOf(rows, profile, 40)).toEqual({
    text: '[{"surname":"Z***"},{"surname":"Z***"}]',
    cut: true,
  });
});

test.each([
  ["an address", "zorpix@acme.io"],
  ["a name whose siblings come later", '{"name":"Zorpix","email":null}'],
  ["a private key", `-----BEGIN PRIVATE KEY-----\n${"Zorp1x\n".repeat(900)}-----END PRIVATE KEY-----`],
  ["a long token", `eyJZorp${"a".repeat(20)}.eyJ${"b".repeat(3000)}.${"c".repeat(40)}`],
])("a cut through %s shows none of it", (_, value) => {
  for (let maxChars = 10; maxChars < 70; maxChars++) {
    expect(excerptOf(`see ${value} ${"and so on ".repeat(500)}`, profile, maxChars).text).not.toMatch(/zo/i);
  }
});
