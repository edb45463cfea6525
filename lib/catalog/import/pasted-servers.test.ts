import fc from "fast-check";
import { expect, it } from "vitest";
import { sourceNameSchema } from "../names";
import { freeSourceName, readPastedServers } from "./pasted-servers";

const NOTES = { kind: "mcp", command: ["npx", "-y", "notes"], env: { PORT: "8080" } };
const ENTRY = '{ "command": "npx", "args": ["-y", "notes"], "env": { "PORT": 8080 } }';
const settingsIn = (text) => readPastedServers(text).servers.map(({ settings }) => settings);

it.each([
  ["Claude Desktop and Cursor", `{ "mcpServers": { "notes": ${ENTRY} } }`],
  [
    "a Claude Code project",
    `{ "mcpServers": {}, "projects": { "/app": { "mcpServers": { "notes": ${ENTRY} } } } }`,
  ],
  ["VS Code's mcp.json", `{ "inputs": [{ "id": "key" }], "servers": { "notes": ${ENTRY} } }`],
  ["VS Code's settings", `{ "editor.tabSize": 2, "mcp": { "servers": { "notes": ${ENTRY} } } }`],
  ["VS Code's dotted key", `{ "mcp.servers": { "notes": ${ENTRY} } }`],
  [
    "Zed",
    '{ "context_servers": { "notes": { "command": { "path": "npx", "args": ["-y", "notes"], "env": { "PORT": "8080" } } } } }',
  ],
  [
    "Codex",
    '# mine\nmodel = "x"\n[mcp_servers.notes]\ncommand = "npx"\nargs = ["-y", "notes"]\n[mcp_servers.notes.env]\nPORT = 8080',
  ],
  ["comments and trailing commas", `// mine\n{ /* a */ "mcpServers": { "notes": ${ENTRY}, }, }`],
  ["a BOM and CRLF", `\uFEFF{\r\n"mcpServers": {\r\n"notes": ${ENTRY}\r\n}\r\n}\r\n`],
  ["no-break spaces", `{\u00A0\u00A0"notes":\u00A0${ENTRY} }`],
  ["a fragment", `// mine\n"mcpServers": { "notes": ${ENTRY} }, // the end`],
  ["one member", `"notes": ${ENTRY},`],
  ["a bare map", `{ "notes": ${ENTRY} },`],
  ["a code fence", `\`\`\`json\n{ "notes": ${ENTRY} }\n\`\`\``],
  [
    "a whole line as the command",
    '{ "notes": { "command": "npx -y notes", "env": { "PORT": "8080", "GONE": null } } }',
  ],
])("reads %s", (_, text) => {
  expect(readPastedServers(text)).toEqual({
    servers: [{ name: "notes", settings: NOTES, notes: [] }],
    skipped: [],
  });
});

it.each(["url", "serverUrl", "httpUrl"])("reads a remote server's %s", (key) => {
  const entry = { [key]: "https://example.com/mcp", headers: { "X-Key": "${input:key}" } };
  expect(settingsIn(JSON.stringify({ mcpServers: { remote: entry } }))).toEqual([
    { kind: "mcp", url: "https://example.com/mcp", headers: { "X-Key": "${input:key}" } },
  ]);
});

it("leaves what Codex would take from the environment for the person to fill in", () => {
  const text = `[mcp_servers.a]\nurl = "https://example.com"\nbearer_token_env_var = "HOME"
    [mcp_servers.b]\ncommand = "b"\nenv_vars = ["PATH"]`;
  expect(settingsIn(text)).toMatchObject([
    { headers: { Authorization: "Bearer ${env:HOME}" } },
    { env: { PATH: "${env:PATH}" } },
  ]);
});

it("keeps long numbers, a path with spaces, and servers named like a keyword", () => {
  const text =
    '{ "url": { "command": "/My Apps/run" }, "servers": { "command": "a", "args": [12345678901234567890] } }';
  expect(settingsIn(text).map(({ command }) => command)).toEqual([
    ["/My Apps/run"],
    ["a", "12345678901234567890"],
  ]);
});

it("says which servers it skips and what it leaves behind, and reads the rest", () => {
  const mcpServers = {
    off: { command: "a", disabled: true },
    extension: { settings: {} },
    odd: { command: "a", args: "-y" },
    fine: { command: "a", envFile: ".env" },
  };
  expect(readPastedServers(JSON.stringify({ mcpServers }))).toMatchObject({
    servers: [{ name: "fine", notes: [expect.stringContaining("envFile")] }],
    skipped: [
      { name: "off", reason: "It is disabled." },
      { name: "extension", reason: "It has neither a command nor a URL." },
      { name: "odd", reason: "Its args must be a list." },
    ],
  });
});

it.each([
  ['{\n"a": {\n"command": "hunter2"\n"args": []}}', "line 4: a comma is missing before this"],
  ['"a": {\n"command": hunter2 }', "line 2: there is text outside straight double quotes"],
  ['{"a": {\n"command": "C:\\hunter2" }}', "line 2: a backslash must be written twice"],
  ['{"a": {"command": "hunter2"},\n"a": {}}', "line 2: this name is given twice"],
  ['"a": {\n"command": "hunter2"\n', "line 2: a closing } is missing"],
  ["[mcp_servers.a]\nkey = hunter2\n", "line 2: "],
  ['{ "hunter2": 1 }', "it holds no servers"],
  [`{"a":${"[".repeat(100_000)}`, "nested too deeply"],
])("refuses faulty text by line and cause, without quoting it (%#)", (text, cause) => {
  expect(() => readPastedServers(text)).toThrow(cause);
  expect(() => readPastedServers(text)).not.toThrow("hunter2");
});

it.each([
  ["Café Notes", "Cafe-Notes"],
  ["github.com/acme/weather", "weather"],
  ["my__server", "my-server"],
  ["날씨", "server"],
  ["gatehouse", "gatehouse-2"],
  ["taken", "taken-2"],
])("names %s %s", (wanted, name) => {
  expect(freeSourceName(wanted, new Set(["taken"]))).toBe(name);
});

it("makes any names valid and distinct", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "binary", maxLength: 40 }), { minLength: 1 }), (wanted) => {
      const text = JSON.stringify({ servers: wanted.map((name) => ({ name, command: "a" })) });
      const names = readPastedServers(text).servers.map(({ name }) => sourceNameSchema.parse(name));
      expect(new Set(names).size).toBe(wanted.length);
    }),
    { seed: 1 },
  );
});

it("reads a damaged block or refuses it in its own words", () => {
  const whole = `{ "mcpServers": { "notes": ${ENTRY} } }`;
  fc.assert(
    fc.property(fc.nat(whole.length), fc.nat(9), fc.string({ maxLength: 3 }), (at, cut, added) => {
      try {
        readPastedServers(whole.slice(0, at) + added + whole.slice(at + cut));
      } catch (error) {
        expect(error.code).toBe("INVALID_REQUEST");
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
