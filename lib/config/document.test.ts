import { expect, test } from "vitest";
import { ConfigDocument } from "./document";

test("a file that nests without end is refused by name", () => {
  const text = `wait: 2m${": a ".repeat(50_000)}\nrules: []\n`;
  expect(() => new ConfigDocument("gatehouse.yaml", text, {})).toThrow(/gatehouse\.yaml:1: /);
});

test("each of very many keys and aliases is placed, and a repeated key is found among them", () => {
  const keys = Array.from({ length: 20_000 }, (_, n) => `k${n}`);
  const text = `<<: &a {x: 1}\n<<: *a\n${keys.map((key, n) => `${key}: ${n % 20 ? 1 : "*a"}\n`).join("")}"k7": 2\n`;
  const document = new ConfigDocument("gatehouse.yaml", text, {});
  expect(keys.filter((key, n) => document.placeOf([key]).line !== n + 3)).toEqual(["k7"]);
  expect(() => document.mistakes.throwIfAny()).toThrow(/a mistake.*\n.*:20003: this key is given twice$/);
});

test("a mistake on a line of very many brackets is placed", () => {
  const text = `rules: []\nwait: [${"[a] ".repeat(30_000)}]\n`;
  expect(() => new ConfigDocument("gatehouse.yaml", text, {})).toThrow(/yaml:2: this is not valid YAML/);
});
