import { expect, test } from "vitest";
import { parseInput } from "@/lib/core/input";
import { describeSettings, sourceSettingsSchema } from "./kinds";

const parse = (settings) => parseInput(sourceSettingsSchema, { kind: "mcp", ...settings });
const url = "https://tools.example/mcp";

test.each([
  [{}, "give command (a program to start) or url"],
  [{ command: ["node"], url }, "not both"],
  [{ command: "node server.js" }, "command: must be a list"],
  [{ command: [] }, "command: must start with the program"],
  [{ command: ["node", "a\0b"] }, "command.1: must not contain a NUL"],
  [{ command: ["node"], env: { "A=B": "c" } }, "env: a variable's name"],
  [{ command: ["node"], headers: {} }, "headers: applies only to a source with a url"],
  [{ url, env: {} }, "env: applies only to a source with a command"],
  [{ url: "file:///srv/tools" }, "url: must be an http:// or https:// URL"],
  [{ url, headers: { "Authorization: Bearer x": "" } }, "headers: a header's name must be one word"],
  [{ url, headers: { Token: "a\r\nb: c" } }, "headers.Token: must be one line"],
  [{ url, headers: { "Content-Length": "1" } }, "is set by Gatehouse"],
  [{ url, args: [] }, '"args"'],
])("refuses %j", (settings, cause) => {
  expect(() => parse(settings)).toThrow(cause);
});

test("takes the numbers and booleans of a YAML file as text", () => {
  expect(parse({ command: ["serve", 8080], env: { DEBUG: true } })).toMatchObject({
    command: ["serve", "8080"],
    env: { DEBUG: "true" },
  });
});

test.each([
  [
    { command: ["/opt/secret/npx", "--key", "secret"], env: { TOKEN: "secret" }, cwd: "/secret" },
    { transport: "stdio", target: "npx", envNames: ["TOKEN"] },
  ],
  [{ command: ["serve --key a/secret"] }, { target: "(program)" }],
  [
    { url: "https://me:secret@tools.example/secret?key=secret", headers: { Authorization: "secret" } },
    { transport: "http", target: "https://tools.example", headerNames: ["Authorization"] },
  ],
])("describes %j without its credentials", (settings, shown) => {
  const summary = describeSettings(parse(settings));
  expect(summary).toMatchObject(shown);
  expect(JSON.stringify(summary)).not.toContain("secret");
});
