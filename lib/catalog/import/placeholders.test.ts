import { expect, it } from "vitest";
import { fillPlaceholders, findPlaceholders } from "./placeholders";

const textsIn = (settings) => findPlaceholders(settings).map(({ text }) => text);

it.each([
  "${input:key}",
  "${env:KEY}",
  "${workspaceFolder}",
  "$KEY",
  "%APPDATA%",
  "{env:KEY}",
  "<your key>",
  "YOUR_KEY",
])("finds %s", (text) => expect(textsIn({ headers: { Authorization: `Bearer ${text}` } })).toEqual([text]));

it.each(["pa$WORD", "https://example.com/%E2%9C%93", '{"a":{"b":1}}', "a < b"])("leaves %s alone", (text) => {
  expect(textsIn({ command: ["run", text] })).toEqual([]);
});

it("offers a default, and leaves to the program what it expands itself", () => {
  const command = ["bridge", "Authorization:${AUTH}", "${PORT:-80}"];
  expect(findPlaceholders({ command, env: { AUTH: "Bearer a", KEY: "${KEY}" } })).toEqual([
    { text: "${PORT:-80}", fallback: "80" },
    { text: "${KEY}", fallback: undefined },
  ]);
});

it("puts a value in exactly as given", () => {
  const values = new Map([
    ["${A}", "two words $& ${B}"],
    ["${B}", "b"],
  ]);
  expect(fillPlaceholders({ command: ["${A}", "${B}/${HOME}"], cwd: null }, values)).toEqual({
    command: ["two words $& ${B}", "b/${HOME}"],
    cwd: null,
  });
});
