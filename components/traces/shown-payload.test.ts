import { expect, test } from "vitest";
import { showArguments, showResult } from "./shown-payload";

const saying = (text: string) =>
  showResult({ text: JSON.stringify({ content: [{ type: "text", text }] }), cut: false }).parts;

test("arguments keep every digit and line", () => {
  expect(showArguments({ text: '{"id":9007199254740993,"text":"a\\nb"}', cut: false }).parts).toEqual([
    { name: "id", text: "9007199254740993" },
    { name: "text", text: "a\nb" },
  ]);
});

test("rows are a table up to the cut, and other text stays as it is", () => {
  expect(saying('{"rows":[{"a":1},{"a":2},{"a…')).toMatchObject([
    { table: { rows: [["1"], ["2"]] }, isCut: true },
  ]);
  expect(saying('{"b":2,"rows":[{"a":1}]}')).toMatchObject([{ isCut: false }, { text: '{\n  "b": 2\n}' }]);
  expect(saying('{"a":1}')).toEqual([{ text: '{\n  "a": 1\n}' }]);
  expect(saying("<b>if {a}, then…")).toEqual([{ text: "<b>if {a}, then…" }]);
});
