import { expect, test } from "vitest";
import { ConfigDocument } from "./document";

test("a file that nests without end is refused by name", () => {
  const text = `wait: 2m${": a ".repeat(50_000)}\nrules: []\n`;
  expect(() => new ConfigDocument("gatehouse.yaml", text, {})).toThrow(/gatehouse\.yaml:1: /);
});
