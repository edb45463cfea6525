import { expect, test } from "vitest";
import { profileWith, records } from "@/test/masking";
import { maskParts } from "./passages";

const text = "surname,phone\nZorp,4155550132\nQuux,4155550199\n";
const passages = (part) => [
  { text, parts: [{ start: text.indexOf(part), end: text.indexOf(part) + part.length }] },
];

test("a value that a part cuts through is masked whole, and only the part's values are counted", async () => {
  const { result, counts } = await maskParts(passages("rp,41555"), records);
  expect(result).toEqual(["Z***,415***0132"]);
  expect(counts).toEqual({ name: 1, phone: 1 });
});

test("pseudonyms are given only for the values in a part", async () => {
  const profile = profileWith({ choices: [{ types: ["name"], action: "pseudonym" }] });
  const asked: string[] = [];
  const pseudonymOf = (_type, raw) => `pii_${asked.push(raw)}`;
  const { result } = await maskParts(passages("Quux,"), { ...records, profile, pseudonymOf });
  expect(result).toEqual(["pii_1,"]);
  expect(asked).toEqual(["Quux"]);
});
