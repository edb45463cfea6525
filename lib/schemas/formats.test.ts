import { expect, it } from "vitest";
import { passes } from "@/test/schemas";
import { FORMATS } from "./formats";

it.each([
  ["date", "2024-02-29", "2023-02-29"],
  ["time", "15:59:60-08:00", "12:59:60Z"],
  ["date-time", "2024-01-31T09:30:00.5+09:00", "2024-01-31T09:30:00"],
  ["duration", "P1DT15M", "P1DT"],
  ["email", "a.b+c@example.com", "a..b@example.com"],
  ["hostname", "db-1.example.com", "-db.example.com"],
  ["ipv4", "192.0.2.1", "192.0.2.256"],
  ["ipv6", "2001:db8::1", "2001:db8:::1"],
  ["uri", "https://example.com/문서?q=a%20b", "example.com/a"],
  ["uri-reference", "../a#b", "a b"],
  ["uuid", "123E4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000\n"],
  ["json-pointer", "/a~1b", "/a~b"],
])("%s takes %j and refuses %j", async (format, good, bad) => {
  expect([await passes(good, { format }), await passes(bad, { format })]).toEqual([true, false]);
  expect(await passes(bad, { format }, { formats: false })).toBe(true);
});

it("gets through long text in every format", () => {
  const texts = ["a", "a.", "1", "%4"].map((unit) => `${unit.repeat(500_000)} `);
  for (const { test } of FORMATS.values()) expect(texts.some(test)).toBe(false);
});
