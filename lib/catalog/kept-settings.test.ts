import { expect, it } from "vitest";
import { withKeptValues } from "./kept-settings";

const remote = {
  kind: "mcp",
  url: "https://a.example/mcp?key=1",
  headers: { Authorization: "old", Team: "t" },
};
const local = { kind: "mcp", command: ["npx", "a"], env: { API_URL: "https://a.example", API_TOKEN: "old" } };

it("keeps what is null, replaces what is given and drops what is left out", () => {
  const edit = {
    kind: "mcp",
    url: null,
    transport: null,
    headers: { Authorization: null, New: "n", toString: null },
  };
  expect(withKeptValues(remote, edit, false)).toStrictEqual({
    ...remote,
    headers: { Authorization: "old", New: "n" },
  });
});

it.each([
  [
    "another path on the same host",
    remote,
    { url: "https://a.example/v2", headers: { Authorization: null } },
  ],
  [
    "another host with new values",
    remote,
    { url: "https://b.example", transport: null, headers: { Authorization: "new" } },
  ],
  ["a new token", local, { command: null, env: { API_URL: null, API_TOKEN: "new" } }],
])("needs no leave for %s", (_, stored, edit) => {
  expect(() => withKeptValues(stored, { kind: "mcp", ...edit }, false)).not.toThrow();
});

it.each([
  ["another host", remote, { url: "https://b.example/mcp", headers: { Authorization: null } }],
  ["plain HTTP", remote, { url: "http://a.example/mcp", headers: { Authorization: null } }],
  ["another package", local, { command: ["npx", "b"], env: { API_URL: null, API_TOKEN: null } }],
  ["another folder", local, { command: null, cwd: "/b", env: { API_URL: null, API_TOKEN: null } }],
  [
    "a host named by a variable",
    local,
    { command: null, env: { API_URL: "https://b.example", API_TOKEN: null } },
  ],
])("sends stored values to %s only when asked", (_, stored, edit) => {
  expect(() => withKeptValues(stored, { kind: "mcp", ...edit }, false)).toThrow("different host or program");
  expect(JSON.stringify(withKeptValues(stored, { kind: "mcp", ...edit }, true))).toContain('"old"');
});
